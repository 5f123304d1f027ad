//! Accounts and storage in memory, with a log by which any change can be undone.

use revm::Database;
use revm::primitives::{Address, B256, HashMap, U256, keccak256};
use revm::state::{AccountInfo, Bytecode};
use std::convert::Infallible;

#[derive(Clone)]
pub enum Change {
    Account(Address, Option<AccountInfo>),
    Slot(Address, U256, U256),
}

#[derive(Clone, Default)]
pub struct State {
    accounts: HashMap<Address, AccountInfo>,
    storage: HashMap<(Address, U256), U256>,
    undo: Vec<Change>,
}

impl State {
    /// Makes a change, and gives the one that undoes it.
    fn swap(&mut self, change: Change) -> Change {
        match change {
            Change::Account(at, Some(info)) => Change::Account(at, self.accounts.insert(at, info)),
            Change::Account(at, None) => Change::Account(at, self.accounts.remove(&at)),
            Change::Slot(at, key, value) => {
                let old = match value.is_zero() {
                    true => self.storage.remove(&(at, key)),
                    false => self.storage.insert((at, key), value),
                };
                Change::Slot(at, key, old.unwrap_or_default())
            }
        }
    }

    pub fn apply(&mut self, change: Change) {
        let undo = self.swap(change);
        self.undo.push(undo);
    }

    pub fn account(&self, address: Address) -> Option<&AccountInfo> {
        self.accounts.get(&address)
    }

    pub fn edit(&mut self, address: Address, edit: impl FnOnce(&mut AccountInfo)) {
        let mut info = self.account(address).cloned().unwrap_or_default();
        edit(&mut info);
        self.apply(Change::Account(address, Some(info)));
    }

    pub fn mark(&self) -> usize {
        self.undo.len()
    }

    pub fn rewind(&mut self, mark: usize) {
        while let Some(change) = (self.mark() > mark).then(|| self.undo.pop()).flatten() {
            self.swap(change);
        }
    }

    /// The present value of all that has changed since a mark, each once.
    pub fn changes_since(&self, mark: usize) -> Vec<Change> {
        let mut changes: HashMap<_, _> = HashMap::default();
        for change in &self.undo[mark..] {
            match *change {
                Change::Account(at, _) => {
                    changes.insert((at, None), Change::Account(at, self.account(at).cloned()))
                }
                Change::Slot(at, key, _) => {
                    changes.insert((at, Some(key)), Change::Slot(at, key, self.slot(at, key)))
                }
            };
        }
        changes.into_values().collect()
    }

    fn slot(&self, address: Address, key: U256) -> U256 {
        let value = self.storage.get(&(address, key));
        value.copied().unwrap_or_default()
    }
}

impl Database for State {
    type Error = Infallible;

    fn basic(&mut self, address: Address) -> Result<Option<AccountInfo>, Infallible> {
        Ok(self.account(address).cloned())
    }

    /// Every account carries its code, so none is asked for.
    fn code_by_hash(&mut self, _: B256) -> Result<Bytecode, Infallible> {
        Ok(Bytecode::default())
    }

    fn storage(&mut self, address: Address, key: U256) -> Result<U256, Infallible> {
        Ok(self.slot(address, key))
    }

    /// As in forge, so that a test sees the hashes that the search saw.
    fn block_hash(&mut self, number: u64) -> Result<B256, Infallible> {
        Ok(keccak256(number.to_string()))
    }
}
