# The figures of the set $name. The input has a list of records for each case.
def all_of($kind): .[] | select(.kind == $kind);
def reproduced: all_of("finding") | select(.proof.state? == "reproduced");
def sum(numbers): [numbers] | add // 0;
def median(numbers): [numbers] | sort | .[length / 2 | floor];
def share($part; $whole): "\($part) of \($whole)" + if $whole > 0 then " (\(100 * $part / $whole | round)%)" else "" end;
def row($title; $text): "  " + $title + " " * (44 - ($title | length)) + "\($text)";
def cases_where($exploitable): map(select(any(all_of("case"); .exploitable == $exploitable)));

add as $all
| [$all | all_of("status") | select(.family == "fuzz").coverage] as $coverage
| ([$all | all_of("replay") | {key: .test, value: .reason}] | from_entries) as $reasons
| [$all | reproduced.proof] as $proofs
| "\($name), \(length) cases",
  row("contracts deployed"; share(sum($coverage[].deployed); sum($coverage[].contracts))),
  row("functions that succeed"; share(sum($coverage[].succeeded); sum($coverage[].entries))),
  row("findings reproduced"; $proofs | length),
  row("  whose test fails under forge, as stated"; $proofs | map(select($reasons[.test // ""] == .harm)) | length),
  row("labelled bugs reproduced"; sum($all | all_of("judgement").found)),
  row("  that no static engine reports"; sum($all | all_of("judgement").new)),
  (cases_where(true) | select(length > 0)
   | row("exploitable: a labelled bug reproduced"; share(map(select(all_of("judgement").found > 0)) | length; length))),
  (cases_where(false) | select(length > 0)
   | row("not exploitable: anything reproduced"; share(map(select(any(reproduced; true))) | length; length))),
  row("median case"; "\(median($all | all_of("cost").seconds) | round) s, \(median($all | all_of("cost").kilobytes) / 1024 | round) MB"),
  ""
