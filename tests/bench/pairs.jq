# From all records of an audit of fixtures/reentrancy-pairs: how many pairs are judged right, which
# takes a reentrancy alert in the vulnerable contract and none in its twin.
([.[] | select(.kind == "target") | .files[] | split("/")[-1] | rtrimstr(".sol")] - ["Support"])
  as $names
| [.[] | select(.kind == "finding" and .type == "reentrancy" and .verified != false)
   | select(.impact | IN("medium", "high", "critical")) | .location.contract] as $alerted
| ($names | map(select(. + "Vulnerable" | IN($alerted[]) | not))) as $missed
| ($names | map(select(. + "Fixed" | IN($alerted[])))) as $false_alarms
| {pairs: ($names | length), right: ($names - $missed - $false_alarms | length), $missed,
   $false_alarms}
