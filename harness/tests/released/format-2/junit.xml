<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="cuckoo" tests="7" failures="2" errors="0" skipped="3">
    <testcase classname="cuckoo" name="cases&#x2f;basic-life.json"><skipped message="the subject is sized by capacity and rate, and the case has m=61 k=3"></skipped></testcase>
    <testcase classname="cuckoo" name="cases&#x2f;counters.json"><skipped message="the subject is sized by capacity and rate, and the case has m=64 k=3"></skipped></testcase>
    <testcase classname="cuckoo" name="cases&#x2f;len-and-bytes.json"></testcase>
    <testcase classname="cuckoo" name="cases&#x2f;positions.json"><skipped message="the subject is sized by capacity and rate, and the case has capacity=8"></skipped></testcase>
    <testcase classname="cuckoo" name="cases&#x2f;short-histories-6fc264b45012.json"></testcase>
    <testcase classname="cuckoo" name="cases&#x2f;snapshot-6e8e1bce21f3.json"><failure message="it refuses the saved bytes">load-refused: it refuses the saved bytes
  capacity=32 rate=0.001 seed=3067199153, 1 op
    1  load [1, 2, 3, 4, 5, 6 and 11 more]  (refused)
  The keys cannot be had from these bytes. Between two releases or libraries that is the safe way to
  be incompatible, since the caller is told. A filter&#x27;s own bytes should load.
</failure></testcase>
    <testcase classname="cuckoo" name="cases&#x2f;snapshot-773e0f69a95e.json"><failure message="it refuses the saved bytes">load-refused: it refuses the saved bytes
  capacity=32 rate=0.001 seed=574072521, 1 op
    1  load [9223372036854775807, 0, 2147483648, 9007199254740991, 18446744073709551615, 32768 and 13 more]  (refused)
  The keys cannot be had from these bytes. Between two releases or libraries that is the safe way to
  be incompatible, since the caller is told. A filter&#x27;s own bytes should load.
</failure></testcase>
    <system-out>Skipped cases&#x2f;positions.json: the subject is sized by capacity and rate, and the case has capacity=8.
Skipped cases&#x2f;basic-life.json: the subject is sized by capacity and rate, and the case has m=61 k=3.
Skipped cases&#x2f;counters.json: the subject is sized by capacity and rate, and the case has m=64 k=3.</system-out>
  </testsuite>
</testsuites>
