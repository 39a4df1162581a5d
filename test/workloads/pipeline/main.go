// Command pipeline is a batch job with one planted problem, selected by -cause. With -fixed it follows the advice.
// It does a fixed amount of work, so that runs with other settings are comparable.
package main

import (
	"flag"
	"hash/crc32"
	"log"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/trace"
	"strconv"
	"sync"
	"time"
)

var (
	cause      = flag.String("cause", "healthy", "the planted problem")
	isFixed    = flag.Bool("fixed", false, "apply the fix in the code")
	outputPath = flag.String("o", "trace.out", "trace file to write")
	jobCount   = flag.Int("jobs", 2000, "jobs to process")
)

type treeNode struct {
	left, right *treeNode
	key         [4]int64
}

type flatNode struct {
	left, right int32
	key         [4]int64
}

var (
	tree      *treeNode
	flatTree  []flatNode
	table     []byte
	seen      = map[string][]byte{}
	seenMutex sync.Mutex
)

func buildTree(depth int) *treeNode {
	if depth == 0 {
		return nil
	}
	return &treeNode{left: buildTree(depth - 1), right: buildTree(depth - 1)}
}

//go:noinline
func decodeRecords(byteCount int, buffer []byte) uint32 {
	var sum uint32
	for range byteCount / 8192 {
		record := buffer
		if record == nil {
			record = allocateRecord(8192)
		}
		sum += crc32.ChecksumIEEE(record[:64])
	}
	return sum
}

//go:noinline
func allocateRecord(byteCount int) []byte { return make([]byte, byteCount) }

func rememberJob(job int) {
	seenMutex.Lock()
	defer seenMutex.Unlock()
	if *isFixed {
		job %= 100
	}
	seen[strconv.Itoa(job)] = make([]byte, 24<<10)
}

// lookUpWithTimeout leaks its goroutine when it gives up, which is one call in ten.
func lookUpWithTimeout(job int) {
	capacity := 0
	if *isFixed {
		capacity = 1
	}
	results := make(chan int, capacity)
	go func() { results <- job }()
	if job%10 != 0 {
		runtime.Gosched()
		<-results
	}
}

func appendToJournal() {
	if *isFixed {
		time.Sleep(time.Millisecond)
	}
	seenMutex.Lock()
	defer seenMutex.Unlock()
	if !*isFixed {
		time.Sleep(time.Millisecond)
	}
}

func processJob(job int, buffer []byte) {
	switch *cause {
	case "hotspot":
		if !*isFixed {
			buffer = nil
		}
		decodeRecords(1<<20, buffer)
	case "small-heap", "memory-limit":
		decodeRecords(256<<10, nil)
	case "marking":
		decodeRecords(1<<20, nil)
	case "heap-leak":
		decodeRecords(128<<10, nil)
		rememberJob(job)
	case "goroutine-leak":
		lookUpWithTimeout(job)
	case "explicit":
		if job%40 == 0 && !*isFixed {
			debug.FreeOSMemory()
		}
	case "lock":
		appendToJournal()
	case "spin":
		for range 40 {
			crc32.ChecksumIEEE(table)
		}
	}
}

func main() {
	flag.Parse()
	switch *cause {
	case "hotspot", "memory-limit", "explicit":
		tree = buildTree(20)
	case "marking":
		if *isFixed {
			flatTree = make([]flatNode, 1<<22)
		} else {
			tree = buildTree(22)
		}
	case "spin":
		table = make([]byte, 1<<20)
	}
	runtime.GC()
	file, err := os.Create(*outputPath)
	if err != nil {
		log.Fatal(err)
	}
	if err := trace.Start(file); err != nil {
		log.Fatal(err)
	}
	jobs := make(chan int)
	var group sync.WaitGroup
	for range 16 {
		group.Add(1)
		go func() {
			defer group.Done()
			buffer := make([]byte, 8192)
			for job := range jobs {
				processJob(job, buffer)
			}
		}()
	}
	for job := range *jobCount {
		jobs <- job
		if job%4 == 0 {
			time.Sleep(2 * time.Millisecond)
		}
	}
	close(jobs)
	group.Wait()
	trace.Stop()
	if err := file.Close(); err != nil {
		log.Fatal(err)
	}
}
