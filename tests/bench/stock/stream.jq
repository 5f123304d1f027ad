# Stock Slither's report as records. A result lies at its first element in the target.
($taxonomy | split("\n") | map(split("\t") | select(.[:2] == ["check", "slither"]) | {(.[2]): .[3]})
 | add) as $types
| (.results.detectors // [] | .[]
   | [.elements[].source_mapping | select(.filename_absolute | . == $path or startswith($path + "/"))]
     as $places
   | select($places != [] or .elements == [])
   | {kind: "finding", target: $target, family: "slither", check, type: ($types[.check] // .check),
      impact: (.impact | ascii_downcase | sub("optimization"; "informational")),
      location: {file: ($target + ($places[0].filename_absolute // $path | ltrimstr($path))),
                 line: ($places[0].lines[0] // 1)},
      description}),
  {kind: "status", target: $target, family: "slither"}
  + if .success then {state: "ok"} else {state: "failed", reason: "stock Slither failed"} end
