// Command contention writes a trace of workers that queue for one lock, beside idle ones, with almost no garbage.
//
//	go run -trimpath main.go > contention-1.26.trace
package main

import (
	"context"
	"log"
	"os"
	"runtime"
	"runtime/trace"
	"sync"
	"time"
)

var ledger sync.Mutex

func main() {
	jobs := make(chan int)
	if err := trace.Start(os.Stdout); err != nil {
		log.Fatal(err)
	}
	defer trace.Stop()
	for range 50 {
		go idle(jobs)
	}
	var wg sync.WaitGroup
	for range 6 {
		wg.Go(func() {
			for range 40 {
				trace.WithRegion(context.Background(), "post", post)
			}
		})
	}
	// One collection, so that there is a collector to blame wrongly.
	runtime.GC()
	wg.Wait()
}

func idle(jobs <-chan int) {
	<-jobs
}

func post() {
	ledger.Lock()
	defer ledger.Unlock()
	time.Sleep(time.Millisecond)
}
