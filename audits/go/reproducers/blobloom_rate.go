package main

import (
	"log"
	"math/rand"

	"github.com/greatroar/blobloom"
)

func main() {
	filter := blobloom.NewSyncOptimized(blobloom.Config{Capacity: 10_000, FPRate: 1e-6})
	hashes, wrong := rand.New(rand.NewSource(1)), 0
	for i := 0; i < 10_000; i++ {
		filter.Add(hashes.Uint64())
	}
	for i := 0; i < 1_000_000; i++ {
		if filter.Has(hashes.Uint64()) {
			wrong++
		}
	}
	if wrong > 10 {
		log.Fatal(wrong, " false positives where 1 is expected")
	}
}
