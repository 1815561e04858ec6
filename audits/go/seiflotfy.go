// The Filter of seiflotfy/cuckoofilter.
package main

import cuckoo "github.com/seiflotfy/cuckoofilter"

var hello = map[string]any{"name": "seiflotfy/cuckoofilter bc60055", "sizing": "capacity"}

const threadSafe = false

type Filter struct{ inner *cuckoo.Filter }

// Its evictions draw from math/rand's global source, which protocol.go seeds.
func NewFilter(params Params) (*Filter, error) {
	return &Filter{cuckoo.NewFilter(uint(params.Capacity))}, nil
}

func (f *Filter) Add(key []byte) bool           { return f.inner.Insert(key) }
func (f *Filter) Remove(key []byte) Removal     { return RemovedIf(f.inner.Delete(key)) }
func (f *Filter) Has(key []byte) bool           { return f.inner.Lookup(key) }
func (f *Filter) Len() int                      { return int(f.inner.Count()) }
func (f *Filter) Clear()                        { f.inner.Reset() }
func (f *Filter) Save() ([]byte, error)         { return f.inner.Encode(), nil }
func (f *Filter) Load(saved []byte) (err error) { f.inner, err = cuckoo.Decode(saved); return }
