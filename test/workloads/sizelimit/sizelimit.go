// Compiled into a workload, this file ends its trace and the program once the file TRACE_PATH holds TRACE_BYTES.
// A duration would give another size on every machine.
package main

import (
	"os"
	"runtime/trace"
	"strconv"
	"time"
)

func init() {
	limit, err := strconv.ParseInt(os.Getenv("TRACE_BYTES"), 10, 64)
	if err != nil {
		panic(err)
	}
	go func() {
		for range time.Tick(5 * time.Millisecond) {
			if file, err := os.Stat(os.Getenv("TRACE_PATH")); err == nil && file.Size() >= limit {
				trace.Stop()
				os.Exit(0)
			}
		}
	}()
}
