package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"

	"daka/services/testkit/testenv"
	"daka/services/testkit/testenv/daemon"
)

// webKit is a WebKitGTK browser, driven by the WebDriver protocol.
type webKit struct {
	t       *testing.T
	session string // its address
}

type object = map[string]any

// startGroup starts a program, and ends it and its children with the test.
func startGroup(t *testing.T, program *exec.Cmd) {
	t.Helper()
	program.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	testenv.Must(t, program.Start())
	t.Cleanup(func() {
		testenv.Must(t, syscall.Kill(-program.Process.Pid, syscall.SIGTERM))
		_ = program.Wait() // it reports the signal
	})
}

func newWebKit(t *testing.T) *webKit {
	t.Helper()
	path := testenv.Need(t, "DAKA_TEST_WEBKIT")
	screen := exec.Command("Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-extension", "GLX")
	output, err := screen.StdoutPipe()
	testenv.Must(t, err)
	startGroup(t, screen)
	display, err := bufio.NewReader(output).ReadString('\n')
	testenv.Must(t, err)

	port := daemon.FreePort()
	driver := exec.Command(path, "--port="+port)
	driver.Env = []string{
		"DISPLAY=:" + strings.TrimSpace(display), "HOME=" + t.TempDir(), "PATH=" + os.Getenv("PATH"),
		"WEBKIT_DISABLE_COMPOSITING_MODE=1", "WEBKIT_SKIA_ENABLE_CPU_RENDERING=1", "NO_AT_BRIDGE=1", // no GPU, and no desktop
	}
	startGroup(t, driver)
	testenv.Eventually(t, "the driver listens", func() bool { return daemon.Listening(port) })
	w := &webKit{t: t, session: "http://127.0.0.1:" + port + "/session"}
	w.session += "/" + command[struct{ SessionID string }](w, "", object{"capabilities": object{}}).SessionID
	return w
}

func command[T any](w *webKit, path string, parameters object) T {
	w.t.Helper()
	body, err := json.Marshal(parameters)
	testenv.Must(w.t, err)
	client := http.Client{Timeout: 2 * time.Minute}
	response, err := client.Post(w.session+path, "application/json", bytes.NewReader(body))
	testenv.Must(w.t, err)
	defer response.Body.Close()
	var reply struct{ Value json.RawMessage }
	testenv.Must(w.t, json.NewDecoder(response.Body).Decode(&reply))
	if response.StatusCode != http.StatusOK {
		w.t.Fatalf("WebKit refused %s %s: %s", path, body, reply.Value)
	}
	var value T
	testenv.Must(w.t, json.Unmarshal(reply.Value, &value))
	return value
}

// valueOf evaluates an expression in the open page.
func valueOf[T any](w *webKit, expression string) T {
	w.t.Helper()
	return command[T](w, "/execute/sync", object{"script": "return " + expression, "args": []any{}})
}

func (w *webKit) open(address string) {
	w.t.Helper()
	command[any](w, "/url", object{"url": address})
}

func (w *webKit) await(selector string) {
	w.t.Helper()
	testenv.Eventually(w.t, "WebKit shows "+selector, func() bool {
		return valueOf[bool](w, fmt.Sprintf(`document.readyState === "complete" && !!document.querySelector(%q)`, selector))
	})
}

// click waits for an element, and clicks it with the pointer.
func (w *webKit) click(selector string) {
	w.t.Helper()
	w.await(selector)
	valueOf[any](w, skipTapGuard)
	for _, id := range command[map[string]string](w, "/element", object{"using": "css selector", "value": selector}) {
		command[any](w, "/element/"+id+"/click", object{})
	}
}
