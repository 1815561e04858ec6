import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"sync"
)

var hello = map[string]any{"name": "list", "sizing": "rate", "grows": true, "family": os.Getenv("FAMILY")}

const threadSafe = true

type Filter struct {
	params Params
	keys   [][]byte
	lock   sync.Mutex
	met    sync.WaitGroup
}

func NewFilter(params Params) (*Filter, error) {
	fmt.Println("noise")
	if params.Rate > 0.5 {
		return nil, errors.New("rate")
	}
	f := &Filter{params: params}
	f.met.Add(3)
	return f, nil
}

func (f *Filter) Build(keys [][]byte) bool {
	f.lock.Lock()
	defer f.lock.Unlock()
	fits := len(f.keys)+len(keys) <= int(f.params.Capacity)
	if fits {
		f.keys = append(f.keys, keys...)
	}
	return fits
}

func (f *Filter) find(key []byte, removes bool) bool {
	f.lock.Lock()
	defer f.lock.Unlock()
	for i, held := range f.keys {
		if bytes.Equal(held, key) {
			if removes {
				f.keys = append(f.keys[:i], f.keys[i+1:]...)
			}
			return true
		}
	}
	return false
}

func (f *Filter) Remove(key []byte) Removal {
	if string(key) == "unsaid" {
		return NotSaid
	}
	return RemovedIf(f.find(key, true))
}

func (f *Filter) Has(key []byte) bool {
	switch string(key) {
	case "throw":
		panic("a \"fault\"\n\xFF")
	case "meet":
		f.met.Done()
		f.met.Wait()
		return true
	}
	return f.find(key, false)
}

func (f *Filter) Counters() (sizes []int) {
	for _, key := range f.keys {
		sizes = append(sizes, len(key))
	}
	return sizes
}

func (f *Filter) Positions(key []byte) (positions []int) {
	for _, b := range key {
		positions = append(positions, int(b))
	}
	return positions
}

func (f *Filter) Save() ([]byte, error) { return bytes.Join(append(f.keys, nil), []byte{0xFF}), nil }

func (f *Filter) Load(saved []byte) error {
	keys := bytes.Split(saved, []byte{0xFF})
	if len(keys[len(keys)-1]) > 0 {
		return errors.New("cut short")
	}
	f.keys = keys[:len(keys)-1]
	return nil
}

func (f *Filter) Add(key []byte) bool      { return f.Build([][]byte{key}) }
func (f *Filter) Len() int                 { return len(f.keys) }
func (f *Filter) Bytes() int               { return int(f.params.Seed) }
func (f *Filter) Clear()                   { f.keys = nil }
func (f *Filter) Compact()                 { f.keys = f.keys[:1] }
func (f *Filter) Reload() error            { f.Add([]byte("reloaded")); return nil }
func (f *Filter) Merge(other *Filter) bool { return f.Build(other.keys) }
