package main

import (
	"fmt"
	"log"

	cuckoo "github.com/seiflotfy/cuckoofilter"
)

func main() {
	filter, held := cuckoo.NewFilter(10_000), [][]byte{}
	for i := 0; i < 17_000; i++ {
		if key := []byte(fmt.Sprint(i)); filter.Insert(key) {
			held = append(held, key)
		}
	}
	for _, key := range held {
		if !filter.Lookup(key) {
			log.Fatal("accepted keys are lost once it is full")
		}
	}
}
