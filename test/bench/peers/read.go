// Iterates over a trace's events with Go's own reader, and does nothing with them.
// The benchmark builds it inside the standard library, by overlay, since the reader is internal.
package main

import (
	"bufio"
	"fmt"
	"internal/trace"
	"io"
	"log"
	"os"
)

func main() {
	file, err := os.Open(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	reader, err := trace.NewReader(bufio.NewReaderSize(file, 1<<20))
	events := -1
	for ; err == nil; events++ {
		_, err = reader.ReadEvent()
	}
	if err != io.EOF {
		log.Fatal(err)
	}
	fmt.Println(events, "events")
}
