// Command shapes writes traces that are unlike the shop's, for the benchmark.
//
//	go run main.go -shape stacks -d 2s -o stacks.trace
package main

import (
	"context"
	"flag"
	"log"
	"math/rand/v2"
	"os"
	"runtime"
	"runtime/trace"
	"strconv"
	"sync"
	"sync/atomic"
	"time"
)

var garbage atomic.Pointer[[]byte]

func allocate(bytes int) {
	block := make([]byte, bytes)
	garbage.Store(&block)
}

// ring passes tokens round goroutines that live for the whole trace.
func ring(goroutines, tokens int, step func()) {
	links := make([]chan struct{}, goroutines)
	for i := range links {
		links[i] = make(chan struct{}, 1)
	}
	for i := range links {
		go func() {
			for range links[i] {
				step()
				links[(i+1)%goroutines] <- struct{}{}
			}
		}()
	}
	for i := range tokens {
		links[i*goroutines/tokens] <- struct{}{}
	}
}

// descend calls leaf under a stack that is different for each path.
func descend(depth int, path uint, leaf func()) {
	switch {
	case depth == 0:
		leaf()
	case path&1 == 0:
		descend(depth-1, path>>1, leaf)
	default:
		descend(depth-1, path>>1, leaf)
	}
}

func stacks() {
	var lock sync.Mutex
	for range 32 {
		go func() {
			for {
				descend(20+10*rand.IntN(8), rand.UintN(2048), func() {
					for range 8 {
						lock.Lock()
						allocate(512)
						lock.Unlock()
						runtime.Gosched()
					}
				})
			}
		}()
	}
}

func annotate() {
	ctx, task := trace.NewTask(context.Background(), "request "+strconv.Itoa(rand.IntN(20)))
	defer task.End()
	defer trace.StartRegion(ctx, "serve").End()
	for range 4 {
		trace.WithRegion(ctx, "step "+strconv.Itoa(rand.IntN(200)), func() {
			trace.Log(ctx, "order", strconv.Itoa(rand.IntN(1e6)))
			trace.WithRegion(ctx, "encode", func() { allocate(256) })
		})
	}
}

// queue blocks one task a goroutine on a mutex, so that each is woken by the one before it.
func queue(tasks int) {
	var lock sync.Mutex
	var done sync.WaitGroup
	lock.Lock()
	for range tasks {
		done.Add(1)
		go func() {
			defer done.Done()
			_, task := trace.NewTask(context.Background(), "queued")
			defer task.End()
			lock.Lock()
			defer lock.Unlock()
			allocate(4096)
		}()
	}
	runtime.GC()
	lock.Unlock()
	done.Wait()
}

// broadcast begins every task on one goroutine, which is busy until it wakes all their goroutines at once.
func broadcast(tasks int) {
	release := make(chan struct{})
	var done sync.WaitGroup
	for range tasks {
		ctx, task := trace.NewTask(context.Background(), "queued")
		done.Add(1)
		go func() {
			defer done.Done()
			defer task.End()
			trace.WithRegion(ctx, "wait", func() { <-release })
		}()
		allocate(4096)
		runtime.Gosched()
	}
	close(release)
	done.Wait()
}

// finiteShapes end by themselves, after the given number of tasks.
var finiteShapes = map[string]func(tasks int){"queue": queue, "broadcast": broadcast}

var shapes = map[string]func(){
	"goroutines": func() { ring(100_000, 1000, func() { allocate(512) }) },
	"stacks":     stacks,
	"regions":    func() { ring(64, 8, annotate) },
	"procs": func() {
		runtime.GOMAXPROCS(64)
		ring(4096, 1024, func() { allocate(256) })
	},
}

func main() {
	shape := flag.String("shape", "", "goroutines, stacks, regions, procs, queue or broadcast")
	tasks := flag.Int("tasks", 90_000, "how many tasks queue or broadcast runs")
	duration := flag.Duration("d", time.Second, "how long to run")
	out := flag.String("o", "trace.out", "trace file to write")
	flag.Parse()
	start, runTasks := shapes[*shape], finiteShapes[*shape]
	if start == nil && runTasks == nil {
		log.Fatalf("no shape named %q", *shape)
	}
	file, err := os.Create(*out)
	if err != nil {
		log.Fatal(err)
	}
	// It keeps collections from running back to back.
	ballast := make([]byte, 32<<20)
	if start != nil {
		start()
	}
	if err := trace.Start(file); err != nil {
		log.Fatal(err)
	}
	if runTasks != nil {
		runTasks(*tasks)
	} else {
		time.Sleep(*duration)
	}
	trace.Stop()
	runtime.KeepAlive(ballast)
}
