package web

import (
	"bytes"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strconv"
	"sync/atomic"
	"testing"

	"github.com/labstack/echo/v4"
)

type countingListener struct {
	net.Listener
	writes *atomic.Int64
}

type countingConn struct {
	net.Conn
	writes *atomic.Int64
}

func (l countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return countingConn{conn, l.writes}, err
}

func (c countingConn) Write(part []byte) (int, error) {
	c.writes.Add(1)
	return c.Conn.Write(part)
}

func TestACachedPageLeavesInOneWrite(t *testing.T) {
	t.Parallel()
	content := bytes.Repeat([]byte("0123456789"), mostGathered)
	site := echo.New()
	site.Any("/:size", func(c echo.Context) error {
		size, _ := strconv.Atoi(c.Param("size"))
		return NewAsset(echo.MIMETextPlain, content[:size]).Send(c, PagePolicy)
	})
	var writes atomic.Int64
	server := httptest.NewUnstartedServer(site)
	server.Listener = Gather(server.Config, countingListener{server.Listener, &writes})
	server.Start()
	defer server.Close()
	server.Client().Transport.(*http.Transport).DisableCompression = true

	for _, size := range []int{10, leastGathered, 9000, mostGathered, mostGathered + 1} {
		for method, want := range map[string][]byte{http.MethodGet: content[:size], http.MethodHead: nil} {
			writes.Store(0)
			request, _ := http.NewRequestWithContext(t.Context(), method, server.URL+"/"+strconv.Itoa(size), nil)
			response, err := server.Client().Do(request)
			if err != nil {
				t.Fatal(err)
			}
			body, err := io.ReadAll(response.Body)
			response.Body.Close()
			if err != nil || !bytes.Equal(body, want) || size <= mostGathered && writes.Load() != 1 {
				t.Errorf("%s of %d bytes: got %d in %d writes, %v", method, size, len(body), writes.Load(), err)
			}
		}
	}
}
