// Command server records an HTTP/1 and HTTP/2 server with no tasks, whose request counts and allocation are known.
// It writes server.trace, its heap profiles and a profile of each other kind to the working directory.
package main

import (
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"strings"
	"sync"
	"time"
)

const (
	requestsPerClient = 40
	pageBytes         = 256 << 10
	reportBytes       = 1 << 20
	reportCount       = 120
)

var (
	mutex  sync.Mutex
	latest []byte
)

//go:noinline
func retain(buffer []byte) {
	mutex.Lock()
	defer mutex.Unlock()
	latest = buffer
	runtime.Gosched()
}

// servePage always blocks, so every request to it shows its handler.
func servePage(writer http.ResponseWriter, _ *http.Request) {
	page := make([]byte, pageBytes)
	retain(page)
	time.Sleep(2 * time.Millisecond)
	io.WriteString(writer, "page")
}

// serveHealth never blocks, and leaves the request's body unread.
func serveHealth(writer http.ResponseWriter, _ *http.Request) {
	io.WriteString(writer, "ok")
}

func exportReports() {
	for range reportCount {
		report := make([]byte, reportBytes)
		retain(report)
		time.Sleep(time.Millisecond)
	}
}

func sendRequests(url string, useHTTP2 bool) {
	var protocols http.Protocols
	protocols.SetHTTP1(!useHTTP2)
	protocols.SetUnencryptedHTTP2(useHTTP2)
	client := http.Client{Transport: &http.Transport{Protocols: &protocols}}
	for range requestsPerClient {
		response, err := client.Post(url, "text/plain", strings.NewReader("body"))
		checkError(err)
		io.Copy(io.Discard, response.Body)
		response.Body.Close()
		time.Sleep(5 * time.Millisecond)
	}
}

func createFile(name string) *os.File {
	file, err := os.Create(name)
	checkError(err)
	return file
}

func writeProfile(kind, name string) {
	file := createFile(name)
	checkError(pprof.Lookup(kind).WriteTo(file, 0))
	checkError(file.Close())
}

func main() {
	runtime.SetBlockProfileRate(1)
	runtime.SetMutexProfileFraction(1)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	checkError(err)
	http.HandleFunc("/page", servePage)
	http.HandleFunc("/health", serveHealth)
	server := http.Server{Protocols: new(http.Protocols)}
	server.Protocols.SetHTTP1(true)
	server.Protocols.SetUnencryptedHTTP2(true)
	go server.Serve(listener)

	exportReports()
	runtime.GC()
	writeProfile("allocs", "server.heap-base.pprof")
	checkError(pprof.StartCPUProfile(createFile("cpu.pprof")))
	checkError(trace.Start(createFile("server.trace")))
	var clients sync.WaitGroup
	for _, path := range []string{"/page", "/health"} {
		for _, useHTTP2 := range []bool{false, true} {
			clients.Go(func() { sendRequests("http://"+listener.Addr().String()+path, useHTTP2) })
		}
	}
	exportReports()
	clients.Wait()
	trace.Stop()
	pprof.StopCPUProfile()

	runtime.GC()
	writeProfile("heap", "server.heap.pprof")
	for _, kind := range []string{"block", "mutex", "goroutine"} {
		writeProfile(kind, kind+".pprof")
	}
}

func checkError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
