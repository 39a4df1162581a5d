// Sessions starts goroutines that wait for very different times, so that a time window of its trace inherits states
// from many generations. With a second argument, each session is also a task and a region.
//
//	GODEBUG=traceadvanceperiod=20000000 go run . sessions.trace
package main

import (
	"context"
	"log"
	"math/rand"
	"os"
	"runtime"
	"runtime/trace"
	"sync"
	"time"
)

type session interface{ serve(time.Duration) }

type sleeper struct{}
type receiver struct{}
type locker struct{}
type allocator struct{}

var sink [][]byte

func (sleeper) serve(wait time.Duration) { time.Sleep(wait) }

func (receiver) serve(wait time.Duration) { <-time.After(wait) }

func (locker) serve(wait time.Duration) {
	var mutex sync.Mutex
	mutex.Lock()
	time.AfterFunc(wait, mutex.Unlock)
	mutex.Lock()
}

func (allocator) serve(wait time.Duration) {
	var blocks [][]byte
	for range 12 {
		blocks = append(blocks, make([]byte, 128<<10))
		time.Sleep(wait / 12)
	}
	sink = blocks[:1]
}

func serveInTask(session session, wait time.Duration) {
	ctx, task := trace.NewTask(context.Background(), "session")
	defer task.End()
	defer trace.StartRegion(ctx, "serve").End()
	session.serve(wait)
}

func leak() { select {} }

func main() {
	file, err := os.Create(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	go sleeper{}.serve(700 * time.Millisecond)
	runtime.Gosched()
	if err := trace.Start(file); err != nil {
		log.Fatal(err)
	}
	defer trace.Stop()
	random := rand.New(rand.NewSource(1))
	sessions := []session{sleeper{}, receiver{}, locker{}, allocator{}}
	for index := range 24 {
		wait := time.Duration(random.Intn(300)) * time.Millisecond
		if len(os.Args) > 2 {
			go serveInTask(sessions[index%len(sessions)], wait)
			go serveInTask(sleeper{}, wait/20)
		} else {
			go sessions[index%len(sessions)].serve(wait)
		}
		go sleeper{}.serve(wait / 10)
		if index == 5 {
			go leak()
		}
		time.Sleep(time.Duration(random.Intn(70)) * time.Millisecond)
	}
}
