package web_test

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/labstack/echo/v4"

	"daka/handlers/webtest"
	"daka/services/core/access"
	"daka/services/testkit/testenv"
	"daka/views"
)

// beginPost sends a request's head, waits until the site reads the body, and sends only the start of that.
func beginPost(t *testing.T, site, path string, header http.Header, length int, start string) (net.Conn, *bufio.Reader) {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(site, "http://"))
	testenv.Must(t, err)
	t.Cleanup(func() { _ = conn.Close() })
	var head strings.Builder
	fmt.Fprintf(&head, "POST %s HTTP/1.1\r\nHost: a\r\nAccept-Language: en\r\nExpect: 100-continue\r\nContent-Length: %d\r\n", path, length)
	testenv.Must(t, header.Write(&head))
	_, err = io.WriteString(conn, head.String()+"\r\n")
	testenv.Must(t, err)
	replies := bufio.NewReader(conn)
	wantReply(t, replies, http.StatusContinue, "")
	_, err = io.WriteString(conn, start)
	testenv.Must(t, err)
	return conn, replies
}

func wantReply(t *testing.T, replies *bufio.Reader, status int, text string) {
	t.Helper()
	response, err := http.ReadResponse(replies, nil)
	testenv.Must(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil || response.StatusCode != status || !strings.Contains(html.UnescapeString(string(body)), text) {
		t.Fatalf("got %s, %q and %v; want %d and %q", response.Status, body, err, status, text)
	}
}

func uploadHeader(t *testing.T, site string, staff *webtest.Visitor) http.Header {
	address, err := url.Parse(site + "/admin")
	testenv.Must(t, err)
	request := http.Request{Header: http.Header{"Content-Type": {"multipart/form-data; boundary=b"}}}
	for _, cookie := range staff.Jar.Cookies(address) {
		request.AddCookie(cookie)
	}
	return request.Header
}

const uploadStart = "--b\r\nContent-Disposition: form-data; name=\"file\"; filename=\"a.csv\"\r\n\r\n"

func TestABodyThatDoesNotArriveIsRefusedAndCountedSo(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	key, err := f.Partners.CreateKey(f.Ctx, access.Operator(), f.Campaign.ID, "Library")
	f.Must(err)
	server := httptest.NewUnstartedServer(f.Echo)
	server.Config.ReadTimeout = 3 * time.Second
	server.Start()
	t.Cleanup(server.Close)
	form, stalled := http.Header{"Content-Type": {echo.MIMEApplicationForm}}, views.English.T("error.request_stalled")

	// Staff have minutes, so theirs ends only as a stall.
	_, upload := beginPost(t, f.URL, "/admin/campaigns/read/roster", uploadHeader(t, f.URL, f.Administrator()), 1<<20, uploadStart)
	_, signIn := beginPost(t, server.URL, "/signin", form, 20, "code=")
	_, partner := beginPost(t, server.URL, "/api/v1/campaigns/read/checkins",
		http.Header{"Content-Type": {echo.MIMEApplicationJSON}, "Authorization": {"Bearer " + key}}, 20, "{")
	conn, cutShort := beginPost(t, f.URL, "/signin", form, 20, "code=")
	f.Must(conn.(*net.TCPConn).CloseWrite())

	wantReply(t, cutShort, http.StatusBadRequest, views.English.T("error.bad_request"))
	for _, replies := range []*bufio.Reader{signIn, partner, upload} {
		wantReply(t, replies, http.StatusRequestTimeout, stalled)
	}
	for _, counted := range []string{`route="/signin",status="408"} 1`, `route="/signin",status="400"} 1`} {
		testenv.Eventually(t, "the metrics say "+counted, func() bool {
			scraped := httptest.NewRecorder()
			f.Metrics.Handler().ServeHTTP(scraped, httptest.NewRequest(http.MethodGet, "/metrics", nil))
			return strings.Contains(scraped.Body.String(), counted)
		})
	}
}

func TestStalledUploadsLeaveRoomForOthers(t *testing.T) {
	t.Parallel()
	f := webtest.NewFixture(t, nil)
	const path = "/admin/campaigns/read/roster"
	staff := f.Administrator()
	for range 4 {
		beginPost(t, f.URL, path, uploadHeader(t, f.URL, staff), 50<<20, uploadStart)
	}
	padding := "\r\n--b\r\nContent-Disposition: form-data; name=\"padding\"\r\n\r\n" + strings.Repeat("x", 2<<20)
	body := uploadStart + "school,class,student_no,name\n三小,一班,1,赵六\n" + padding + "\r\n--b--\r\n"
	staff.Send(http.MethodPost, path, "multipart/form-data; boundary=b", []byte(body)).Is(http.StatusOK).Shows("main", "三小")
}
