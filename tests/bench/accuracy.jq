# The table of the set $name, whose streams are $ours and $stock.
def right($width): tostring | " " * ([$width - length, 1] | max) + .;
def left($width): . + " " * ($width - length);
def decimals($places):
  if . == null then "-"
  else pow(10; $places) as $unit | . * $unit | round
       | "\(. / $unit | floor).\(. % $unit + $unit | tostring | .[1:])"
  end;
def line($title; cells): ($title | left(19)) + ([cells | right(10)] | add);

# Wilson's 95% interval for the share of labels that are found.
def interval:
  (1.96 * 1.96) as $z2 | (.found + $z2 / 2) as $middle | (.labels + $z2) as $all
  | ($z2 * (.found * (.labels - .found) / .labels + $z2 / 4) | sqrt) as $half
  | [$middle - $half, $middle + $half] | map(. / $all | fabs | decimals(2)) | join("-");

def gaps($who):
  map(select(.kind == "status" and .state != "ok" and (.family | IN("slither", "aderyn", "rules"))))
  | group_by(.family, .state)[] | "\($who)\(.[0].family) \(.[0].state) on \(length)";
def footer: ($ours | gaps("")), ($stock | gaps("stock ")), "";

# Each argument is a list of the records of `auditai evaluate`.
def labelled_table($of_ours; $of_stock; $unrefuted; $lines):
  def rows($by): .[] | select(.kind == "evaluation" and .by == $by);
  def row($title):
    line($title; "\(.found)/\(.labels)", (.recall | decimals(2)), interval,
         (.precision | decimals(2)), (.alerts * 1000 / $lines | decimals(1)));
  line($name; "found", "recall", "95%", "precision", "per 1,000"),
  ($of_ours | (rows("all") | row("AuditAI")), (rows("family") | row("  its " + .name)),
              (rows("confidence") | row("  confidence " + .name))),
  ($of_stock | rows("all") | row("stock Slither")),
  ([$unrefuted, $of_ours | rows("all")]
   | "refute rejected \(.[0].alerts - .[1].alerts) alerts"
     + " and \(.[0].found - .[1].found) labelled bugs"),
  footer;

def package_table($lines):
  def alerts: select(.verified != false and (.impact | IN("medium", "high", "critical")));
  def row($title): length | line($title; ., (. * 2000 / $lines | decimals(2)));
  line("\($name), \($lines) lines"; "findings", "per 2,000"),
  ($ours | map(select(.kind == "finding") | alerts) | row("AuditAI"),
   (("aderyn", "rules", "slither") as $family
    | map(select(any(.sources[] | alerts; .family == $family))) | row("  its " + $family))),
  ($stock | map(select(.kind == "finding") | alerts) | row("stock Slither")),
  footer;
