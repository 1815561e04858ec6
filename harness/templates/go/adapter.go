// A bloomcheck adapter for Go 1.19 or later. Change the marked part, then run:
//
//	go build -o adapter && bloomcheck audit -- ./adapter
package main

// ---- Change from here ---------------------------------------------------------------------------

var hello = map[string]any{
	"name":   "my-filter 1.0",
	"sizing": "rate", // params has Capacity and Rate; or "capacity"; or "shape": M and K
	// "family": "insert-only", // it has no Remove; or "static": Build, and no Add or Remove
	// "grows": true,           // capacity is only where it starts
	// "keys": "integer",       // keys are decimal, up to 2^64 - 1: use strconv.ParseUint
	// "duplicates": false,     // never add a key that is held
	// "remove_absent": false,  // remove only keys that are held
}

// Whether the library lets goroutines share one filter.
const threadSafe = false

// Filter is your filter. As written, a multiset stands in for it.
type Filter struct{ inner multiset }

// NewFilter makes an empty filter. Seed what you can with params.Seed.
// Return an error for a size that the library cannot take.
func NewFilter(params Params) (*Filter, error) { return &Filter{multiset{}}, nil }

// Add is false if the library said that it did not take the key. "Already there" is true.
func (f *Filter) Add(key []byte) bool { return f.inner.add(key) }

// Remove gives NotSaid if the library does not say whether it found the key.
func (f *Filter) Remove(key []byte) Removal { return RemovedIf(f.inner.remove(key)) }

func (f *Filter) Has(key []byte) bool { return f.inner.has(key) }

// Optional. Each one that you define is used.
// func (f *Filter) Build(keys [][]byte) bool { return f.inner.Populate(keys) == nil } // if static
// func (f *Filter) Counters() []int { return f.inner.Counters() }
// func (f *Filter) Positions(key []byte) []int { return f.inner.Probes(key) }
// func (f *Filter) Len() int { return int(f.inner.Count()) }
// func (f *Filter) Bytes() int { return f.inner.SizeInBytes() }
// func (f *Filter) Clear() { f.inner.Reset() }
// func (f *Filter) Compact() { f.inner.Shrink() }
// func (f *Filter) Reload() (err error) { f.inner, err = my.Decode(f.inner.Encode()); return }
// func (f *Filter) Save() ([]byte, error) { return f.inner.MarshalBinary() }
// func (f *Filter) Load(saved []byte) error { return f.inner.UnmarshalBinary(saved) }
// func (f *Filter) Merge(other *Filter) bool { return f.inner.Merge(other.inner) == nil }

// ---- to here ------------------------------------------------------------------------------------
