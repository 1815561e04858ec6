// bloomcheck's adapter protocol. Nothing here needs changing: your filter goes in adapter.go.

package main

import (
	"bufio"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"math/rand"
	"os"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Params is what a filter is made with. The fields that "sizing" does not name are zero.
type Params struct {
	Capacity, M, K uint
	Rate           float64
	Seed           uint32
	Policy         map[string]any // nil unless one is given
}

// Removal is what a library said of a remove.
type Removal int

const (
	NotSaid Removal = iota
	Removed
	Absent
)

// RemovedIf is for a library that says whether it found the key.
func RemovedIf(found bool) Removal {
	if found {
		return Removed
	}
	return Absent
}

// Everything that a Filter can define.
type methods interface {
	Add(key []byte) bool
	Remove(key []byte) Removal
	Has(key []byte) bool
	Build(keys [][]byte) bool
	Counters() []int
	Positions(key []byte) []int
	Len() int
	Bytes() int
	Clear()
	Compact()
	Reload() error
	Save() ([]byte, error)
	Load(saved []byte) error
	Merge(other *Filter) bool
}

// A Filter's own methods hide the deeper ones, so one with the wrong signature does not compile.
type subject struct {
	*Filter
	undefined
}

type undefined struct{ methods }

var _ methods = subject{}

type session struct {
	filter subject
	params Params
}

func main() {
	// Answers keep the real standard output. Whatever the library prints goes to the log,
	// unless it is printed by C code or by a package's init.
	answers := json.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr
	input := json.NewDecoder(bufio.NewReaderSize(os.Stdin, 1<<16))
	var s session
	for {
		var ops []any
		if err := input.Decode(&ops); err == io.EOF {
			return
		} else if err != nil {
			fail(err)
		}
		for i, op := range ops {
			ops[i] = s.answer(op.([]any))
		}
		if err := answers.Encode(ops); err != nil {
			fail(err)
		}
	}
}

func fail(why any) {
	fmt.Fprintln(os.Stderr, "adapter:", why)
	os.Exit(2)
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}

func orRefused(done bool, word any) any {
	if done {
		return word
	}
	return "refused"
}

func keyOf(text any) []byte { return []byte(text.(string)) }

func keysOf(list any) (keys [][]byte) {
	for _, text := range list.([]any) {
		keys = append(keys, keyOf(text))
	}
	return keys
}

func (s *session) answer(op []any) (result any) {
	defer func() {
		if cause := recover(); cause != nil {
			result = map[string]string{"error": fmt.Sprint(cause)}
		}
	}()
	switch op[0] {
	case "hello":
		return describe()
	case "new":
		return s.create(op[1])
	case "has":
		return s.filter.Has(keyOf(op[1]))
	case "add":
		return orRefused(s.filter.Add(keyOf(op[1])), "added")
	case "remove":
		return [...]any{nil, "removed", "absent"}[s.filter.Remove(keyOf(op[1]))]
	case "build":
		return orRefused(s.filter.Build(keysOf(op[1])), "ok")
	case "counters":
		return append([]int{}, s.filter.Counters()...) // A nil slice would be null.
	case "positions":
		return append([]int{}, s.filter.Positions(keyOf(op[1]))...)
	case "len":
		return s.filter.Len()
	case "bytes":
		return s.filter.Bytes()
	case "clear":
		s.filter.Clear()
	case "compact":
		s.filter.Compact()
	case "reload":
		check(s.filter.Reload())
	case "merge":
		return orRefused(s.merge(keysOf(op[1])), "ok")
	case "save":
		saved, err := s.filter.Save()
		check(err)
		return base64.StdEncoding.EncodeToString(saved)
	case "load":
		saved, err := base64.StdEncoding.DecodeString(op[1].(string))
		check(err)
		return orRefused(s.load(saved), "ok")
	case "parallel":
		return s.parallel(op[1].([]any))
	case "bulk":
		return s.bulk(op[1].(string), uint64(op[2].(float64)), uint64(op[3].(float64)))
	default:
		panic("unknown op")
	}
	return "ok"
}

func defines(method string) bool {
	_, found := reflect.TypeOf(&Filter{}).MethodByName(method)
	return found
}

func describe() map[string]any {
	family, isSaid := hello["family"].(string)
	if !isSaid {
		family = "deletable"
	}
	// A missing method must not pass for a crash of the library.
	needs := map[string]string{"deletable": "Add Remove", "insert-only": "Add", "static": "Build"}
	for _, method := range strings.Fields(needs[family] + " Has") {
		if !defines(method) {
			fail("the family " + family + " needs " + method + ": define it")
		}
	}
	if defines("Save") != defines("Load") {
		fail("define both Save and Load, or neither")
	}
	ops := []string{"bulk"}
	optional := "Counters Positions Len Bytes Clear Compact Reload Merge Save"
	for _, method := range strings.Fields(optional) {
		if defines(method) {
			ops = append(ops, strings.ToLower(method))
		}
	}
	if threadSafe {
		ops = append(ops, "parallel")
	}
	hello["protocol"], hello["ops"] = 1, ops
	return hello
}

// From Go 1.24, rand.Seed does nothing without this setting. Older releases ignore it, whereas some
// of them would not build a go:debug line that names it.
func init() { check(os.Setenv("GODEBUG", os.Getenv("GODEBUG")+",randseednop=0")) }

// seedGlobalSource makes a library that draws from math/rand repeatable. The global source of
// math/rand/v2 cannot be seeded.
func seedGlobalSource(seed uint32) { rand.Seed(int64(seed)) }

func (s *session) create(given any) string {
	*s = session{}
	text, err := json.Marshal(given)
	check(err)
	check(json.Unmarshal(text, &s.params))
	seedGlobalSource(s.params.Seed)
	if s.filter.Filter, err = NewFilter(s.params); err != nil {
		fmt.Fprintln(os.Stderr, "unsupported:", err)
		return "unsupported"
	}
	return "ok"
}

func (s *session) merge(keys [][]byte) bool {
	other, err := NewFilter(s.params)
	check(err)
	return runOnKeys(subject{Filter: other}, "add", keys) == len(keys) && s.filter.Merge(other)
}

func (s *session) load(saved []byte) (loaded bool) {
	defer func() {
		if cause := recover(); cause != nil {
			fmt.Fprintln(os.Stderr, "load refused:", cause)
		}
	}()
	check(s.filter.Load(saved))
	return true
}

func (s *session) parallel(lists []any) []any {
	var done sync.WaitGroup
	var started atomic.Int64
	for _, list := range lists {
		done.Add(1)
		go func(ops []any) {
			defer done.Done()
			refused := map[any]int{}
			// Spinning starts the goroutines closer together than waking them would.
			started.Add(1)
			for spins := 0; started.Load() < int64(len(lists)); spins++ {
				if spins > 200000 {
					runtime.Gosched()
				}
			}
			for i := range ops { // Each result takes the place of its op.
				op := ops[i].([]any)
				if op[0] == "remove" && refused[op[1]] > 0 {
					refused[op[1]]--
					ops[i] = "skipped"
				} else if ops[i] = s.answer(op); ops[i] == "refused" {
					refused[op[1]]++
				}
			}
		}(list.([]any))
	}
	done.Wait()
	return lists
}

func (s *session) bulk(verb string, next, count uint64) [2]int64 {
	end, chunk := next+count, uint64(1024)
	if verb == "build" {
		chunk = count
	}
	var total int64
	var spent time.Duration
	for next < end {
		keys := make([][]byte, 0, chunk)
		for ; next < end && len(keys) < cap(keys); next++ {
			keys = append(keys, numberedKey(next))
		}
		began := time.Now()
		n := runOnKeys(s.filter, verb, keys)
		spent += time.Since(began)
		total += int64(n)
		if verb == "add" && n < len(keys) {
			break
		}
	}
	return [2]int64{total, spent.Nanoseconds()}
}

// What bulk counts for these keys.
func runOnKeys(filter subject, verb string, keys [][]byte) (n int) {
	switch verb {
	case "build":
		if filter.Build(keys) {
			n = len(keys)
		}
	case "add":
		for n < len(keys) && filter.Add(keys[n]) {
			n++
		}
	case "remove":
		for ; n < len(keys); n++ {
			filter.Remove(keys[n])
		}
	case "has":
		for _, key := range keys {
			if filter.Has(key) {
				n++
			}
		}
	}
	return n
}

func numberedKey(number uint64) []byte {
	x := ^number
	for step := 0; step < 3; step++ {
		x = (x ^ x>>31) * 0x9e3779b97f4a7c15
	}
	return strconv.AppendUint(nil, x, 10)
}

// It stands in for a library, so that the adapter runs as written.
type multiset map[string]int

func (m multiset) has(key []byte) bool { return m[string(key)] > 0 }

func (m multiset) add(key []byte) bool {
	m[string(key)]++
	return true
}

func (m multiset) remove(key []byte) bool {
	copies := m[string(key)]
	delete(m, string(key))
	if copies > 1 {
		m[string(key)] = copies - 1
	}
	return copies > 0
}
