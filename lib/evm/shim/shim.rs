//! revm behind the C interface of ../evm.h, which documents each type and function.
//!
//! A message runs as a call that a contract might make: no fee, no nonce, no signature.

mod state;

use revm::context::result::EVMError;
use revm::context::{BlockEnv, CfgEnv, ContextTr, Journal, JournalTr, LocalContextTr, TxEnv};
use revm::handler::{EvmTr, FrameResult, ItemOrResult, MainnetEvm, pre_execution};
use revm::interpreter::interpreter::EthInterpreter;
use revm::interpreter::interpreter_action::FrameInit;
use revm::interpreter::interpreter_types::Jumps;
use revm::interpreter::{
    CallInput, CallInputs, CallScheme, CallValue, CreateInputs, CreateScheme, FrameInput,
    Instruction, InstructionContext, InstructionExecResult, InstructionResult, InstructionTable,
    SharedMemory, instruction_table,
};
use revm::primitives::{Address, B256, Bytes, U256, hardfork::SpecId};
use revm::state::Bytecode;
use revm::{Context, MainBuilder};
use state::{Change, State};
use std::{convert::Infallible, ffi::c_void, slice};

const MEMORY_LIMIT: u64 = 16 << 20;
const CODE_LIMIT: usize = 1 << 20;

#[repr(C)]
struct Span(*const u8, usize);

#[repr(C)]
struct Message {
    origin: U256,
    sender: U256,
    to: U256,
    value: U256,
    data: Span,
    gas: u64,
    time: u64,
    block: u64,
    creates: bool,
}

#[repr(C)]
#[derive(Default)]
struct Frame {
    sender: U256,
    address: U256,
    value: U256,
    input: Span,
    code: Span,
    code_id: u64,
    creates: bool,
    delegates: bool,
}

#[repr(C)]
enum End {
    Returned,
    Reverted,
    Exhausted,
    Unfunded,
}

#[repr(C)]
struct Outcome {
    end: End,
    output: Span,
    created: U256,
    gas: u64,
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Observer {
    context: *mut c_void,
    step: extern "C" fn(*mut c_void, u8, usize, *const U256, usize),
    enter: extern "C" fn(*mut c_void, &Frame),
    leave: extern "C" fn(*mut c_void, &Outcome),
    log: extern "C" fn(*mut c_void, &U256, *const B256, usize, Span),
    store: extern "C" fn(*mut c_void, &U256, &U256, &U256, &U256),
}

type Host = Context<BlockEnv, TxEnv, CfgEnv, State, Journal<State>, Observer>;

struct Evm {
    revm: MainnetEvm<Host>,
    output: Bytes,
}

static PLAIN: InstructionTable<EthInterpreter, Host> = instruction_table();

impl Default for Span {
    fn default() -> Self {
        span(&[])
    }
}

impl Span {
    fn to_bytes(&self) -> Bytes {
        match self.1 {
            0 => Bytes::new(),
            size => Bytes::copy_from_slice(unsafe { slice::from_raw_parts(self.0, size) }),
        }
    }
}

fn span(bytes: &[u8]) -> Span {
    Span(bytes.as_ptr(), bytes.len())
}

fn address(word: &U256) -> Address {
    Address::from_word((*word).into())
}

fn word(address: Address) -> U256 {
    address.into_word().into()
}

fn watched(context: InstructionContext<'_, Host, EthInterpreter>) -> InstructionExecResult {
    let code = &mut context.interpreter.bytecode;
    code.relative_jump(-1);
    let (opcode, pc) = (code.opcode(), code.pc());
    code.relative_jump(1);

    let (observer, stack) = (&context.host.chain, context.interpreter.stack.data());
    (observer.step)(observer.context, opcode, pc, stack.as_ptr(), stack.len());
    PLAIN[opcode as usize].execute(context)
}

fn outcome(result: &FrameResult) -> Outcome {
    let end = match result.instruction_result() {
        end if end.is_ok() => End::Returned,
        InstructionResult::OutOfFunds => End::Unfunded,
        InstructionResult::Revert
        | InstructionResult::InvalidFEOpcode
        | InstructionResult::InvalidJump => End::Reverted,
        _ => End::Exhausted,
    };
    let created = match result {
        FrameResult::Create(creation) => creation.address.map_or(U256::ZERO, word),
        FrameResult::Call(_) => U256::ZERO,
    };
    let output = span(&result.interpreter_result().output);
    Outcome { end, output, created, gas: result.gas().total_gas_spent() }
}

impl Evm {
    fn state(&mut self) -> &mut State {
        self.revm.ctx.db_mut()
    }

    fn first_frame(&mut self, message: &Message) -> FrameInput {
        let (caller, to) = (address(&message.sender), address(&message.to));
        let (value, data, gas) = (message.value, message.data.to_bytes(), message.gas);
        let journal = self.revm.ctx.journal_mut();

        let Ok(_) = journal.load_account(caller);
        if message.creates {
            let inputs = CreateInputs::new(caller, CreateScheme::Create, value, data, gas, 0);
            return FrameInput::Create(Box::new(inputs));
        }
        let Ok(callee) = journal.load_account_with_code(to);
        let code = callee.info.code.clone().unwrap_or_default();
        FrameInput::Call(Box::new(CallInputs {
            input: CallInput::Bytes(data),
            return_memory_offset: 0..0,
            gas_limit: gas,
            reservoir: 0,
            bytecode_address: to,
            known_bytecode: (callee.info.code_hash, code),
            target_address: to,
            caller,
            value: CallValue::Transfer(value),
            scheme: CallScheme::Call,
            is_static: false,
            charged_new_account_state_gas: false,
        }))
    }

    fn announce(&self, input: &FrameInput) {
        let observer = &self.revm.ctx.chain;
        let enter = |frame| (observer.enter)(observer.context, &frame);

        match input {
            FrameInput::Call(call) => enter(Frame {
                sender: word(call.caller),
                address: word(call.target_address),
                value: call.transfer_value().unwrap_or_default(),
                input: span(&call.input.as_bytes(&self.revm.ctx)),
                code: span(call.known_bytecode.1.original_byte_slice()),
                code_id: U256::from_le_bytes(call.known_bytecode.0.0).as_limbs()[0],
                creates: false,
                delegates: call.target_address != call.bytecode_address,
            }),
            FrameInput::Create(creation) => enter(Frame {
                sender: word(creation.caller()),
                value: creation.value(),
                code: span(creation.init_code()),
                creates: true,
                ..Frame::default()
            }),
            FrameInput::Empty => {}
        }
    }

    /// revm's own loop over frames, with the observer told of each.
    fn run_frames(&mut self, first: FrameInit) -> FrameResult {
        let observer = self.revm.ctx.chain;
        let mut next = ItemOrResult::Item(first);

        loop {
            next = match next {
                ItemOrResult::Item(frame) => {
                    self.announce(&frame.frame_input);
                    match self.revm.frame_init(frame).expect("the state cannot fail") {
                        ItemOrResult::Result(result) => ItemOrResult::Result(result),
                        ItemOrResult::Item(_) => self.revm.frame_run().expect("nor can a frame"),
                    }
                }
                ItemOrResult::Result(result) => {
                    (observer.leave)(observer.context, &outcome(&result));
                    if self.revm.frame_stack.index().is_none() {
                        return result;
                    }
                    match self.revm.frame_return_result(result).expect("nor can a return") {
                        Some(last) => return last,
                        None => self.revm.frame_run().expect("nor can a frame"),
                    }
                }
            }
        }
    }

    fn commit(&mut self) {
        let observer = self.revm.ctx.chain;

        for log in self.revm.ctx.journal().logs() {
            let (from, topics, data) = (word(log.address), log.topics(), span(&log.data.data));
            (observer.log)(observer.context, &from, topics.as_ptr(), topics.len(), data);
        }
        for (at, account) in self.revm.ctx.journal_mut().finalize() {
            if !account.is_touched() || account.is_selfdestructed() {
                continue;
            }
            for (key, slot) in account.changed_storage_slots() {
                let (old, new) = (&slot.original_value, &slot.present_value);
                (observer.store)(observer.context, &word(at), key, old, new);
                self.state().apply(Change::Slot(at, *key, *new));
            }
            if self.state().account(at) != Some(&account.info) {
                self.state().apply(Change::Account(at, Some(account.info)));
            }
        }
    }
}

#[unsafe(no_mangle)]
extern "C" fn shim_open(original: Option<&Evm>, observer: &Observer) -> Box<Evm> {
    let state = original.map_or_else(State::default, |evm| evm.revm.ctx.db().clone());
    let host: Context<BlockEnv, TxEnv, CfgEnv, State> = Context::new(state, SpecId::OSAKA);
    let mut host = host.with_chain(*observer);

    host.cfg.chain_id = 31337;
    host.cfg.memory_limit = MEMORY_LIMIT;
    host.cfg.limit_contract_code_size = Some(CODE_LIMIT);
    host.cfg.limit_contract_initcode_size = Some(2 * CODE_LIMIT);
    host.block.gas_limit = 1 << 30;

    let (revm, output) = (host.build_mainnet(), Bytes::new());
    Box::new(Evm { revm, output })
}

#[unsafe(no_mangle)]
extern "C" fn shim_close(_: Box<Evm>) {}

#[unsafe(no_mangle)]
extern "C" fn shim_watch(evm: &mut Evm, opcode: u8, watches: bool) {
    evm.revm.instruction.instruction_table_mut()[opcode as usize] = match watches {
        true => Instruction::new(watched),
        false => PLAIN[opcode as usize],
    };
}

#[unsafe(no_mangle)]
extern "C" fn shim_run(evm: &mut Evm, message: &Message) -> Outcome {
    let host = &mut evm.revm.ctx;
    host.tx.caller = address(&message.origin);
    host.block.timestamp = U256::from(message.time);
    host.block.number = U256::from(message.block);

    let mut memory = SharedMemory::new_with_buffer(host.local().shared_memory_buffer().clone());
    memory.set_memory_limit(MEMORY_LIMIT);
    pre_execution::load_accounts::<_, EVMError<Infallible>>(&mut evm.revm)
        .expect("the state cannot fail");

    let frame_input = evm.first_frame(message);
    let result = evm.run_frames(FrameInit { depth: 0, memory, frame_input });
    match result.instruction_result().is_ok() {
        true => evm.commit(),
        false => drop(evm.revm.ctx.journal_mut().finalize()),
    }
    evm.revm.ctx.local_mut().clear();
    evm.revm.frame_stack.clear();
    evm.output = result.interpreter_result().output.clone();
    Outcome { output: span(&evm.output), ..outcome(&result) }
}

#[unsafe(no_mangle)]
extern "C" fn shim_balance(evm: &mut Evm, of: &U256) -> U256 {
    let account = evm.state().account(address(of));
    account.map_or(U256::ZERO, |info| info.balance)
}

#[unsafe(no_mangle)]
extern "C" fn shim_code(evm: &mut Evm, of: &U256) -> Span {
    let account = evm.state().account(address(of));
    let code = account.and_then(|info| info.code.as_ref());
    code.map_or_else(Span::default, |code| span(code.original_byte_slice()))
}

#[unsafe(no_mangle)]
extern "C" fn shim_set_balance(evm: &mut Evm, of: &U256, balance: &U256) {
    evm.state().edit(address(of), |info| info.balance = *balance);
}

#[unsafe(no_mangle)]
extern "C" fn shim_set_nonce(evm: &mut Evm, of: &U256, nonce: u64) {
    evm.state().edit(address(of), |info| info.nonce = nonce);
}

#[unsafe(no_mangle)]
extern "C" fn shim_set_code(evm: &mut Evm, of: &U256, code: Span) {
    let code = Bytecode::new_legacy(code.to_bytes());
    evm.state().edit(address(of), |info| _ = info.set_code(code));
}

#[unsafe(no_mangle)]
extern "C" fn shim_mark(evm: &mut Evm) -> usize {
    evm.state().mark()
}

#[unsafe(no_mangle)]
extern "C" fn shim_rewind(evm: &mut Evm, mark: usize) {
    evm.state().rewind(mark);
}

struct Snapshot(Vec<Change>);

#[unsafe(no_mangle)]
extern "C" fn shim_capture(evm: &mut Evm, mark: usize) -> Box<Snapshot> {
    Box::new(Snapshot(evm.state().changes_since(mark)))
}

#[unsafe(no_mangle)]
extern "C" fn shim_restore(evm: &mut Evm, snapshot: &Snapshot) {
    for change in &snapshot.0 {
        evm.state().apply(change.clone());
    }
}

#[unsafe(no_mangle)]
extern "C" fn shim_forget(_: Box<Snapshot>) {}

#[unsafe(no_mangle)]
extern "C" fn shim_sign(key: &U256, digest: &U256, signature: &mut [U256; 3]) {
    let key = k256::ecdsa::SigningKey::from_slice(&key.to_be_bytes::<32>()).expect("a valid key");
    let signed = key.sign_prehash_recoverable(&digest.to_be_bytes::<32>());
    let (pair, parity) = signed.expect("any digest can be signed");
    let (r, s) = pair.split_bytes();
    let v = U256::from(27 + parity.to_byte());
    *signature = [v, U256::from_be_slice(&r), U256::from_be_slice(&s)];
}
