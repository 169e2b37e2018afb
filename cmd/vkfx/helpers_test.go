package main

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/shlex"

	"github.com/vkfx/vkfx/internal/testkit/programtest"
)

// asProgram, in the environment, turns the test binary into vkfx.
const asProgram = "VKFX_TEST_AS_PROGRAM"

func TestMain(m *testing.M) {
	if os.Getenv(asProgram) != "" {
		main()
	}
	// Mesa's shader cache stays where it is, which saves compiling. vkfx's own is thrown away.
	own, err := os.MkdirTemp("", "vkfx-cache")
	if users, unknown := os.UserCacheDir(); unknown == nil && os.Getenv("MESA_SHADER_CACHE_DIR") == "" {
		err = cmp.Or(err, os.Setenv("MESA_SHADER_CACHE_DIR", users))
	}
	if err = cmp.Or(err, os.Setenv("XDG_CACHE_HOME", own), os.Setenv(asProgram, "1")); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
	defer func() { _ = os.RemoveAll(own) }()
	m.Run()
}

// A result is how a run of vkfx ended.
type result struct {
	status         int
	stdout, stderr string
}

// vkfx runs the command line in this process.
func vkfx(t *testing.T, stdin []byte, args ...string) result {
	t.Helper()
	var stdout, stderr strings.Builder
	status := run(t.Context(), args, bytes.NewReader(stdin), &stdout, &stderr)
	return result{status, stdout.String(), stderr.String()}
}

// vkfxApply runs vkfx apply under validation.
func vkfxApply(t *testing.T, stdin []byte, args ...string) result {
	t.Helper()
	return vkfx(t, stdin, append([]string{"apply", "--validate"}, args...)...)
}

// applyLine is vkfxApply with no input, and with arguments that are split as a shell would.
func applyLine(t *testing.T, line string) result {
	t.Helper()
	args, err := shlex.Split(line)
	check(t, err)
	return vkfxApply(t, nil, args...)
}

func applyToRGBA(t *testing.T, args ...string) []byte {
	t.Helper()
	return vkfxApply(t, nil, append(args, "--raw", "rgba", "-")...).succeeds(t)
}

// succeeds demands status 0 and silence on standard error. It returns standard output.
func (r result) succeeds(t *testing.T) []byte {
	t.Helper()
	if r.status != 0 || r.stderr != "" {
		t.Fatalf("status %d, standard error %q; want 0 and nothing", r.status, r.stderr)
	}
	return []byte(r.stdout)
}

// prints is succeeds, and demands that standard output holds all the parts.
func (r result) prints(t *testing.T, parts ...string) {
	t.Helper()
	wantText(t, "standard output", r.succeeds(t), parts...)
}

// says demands a status, and one line on standard error that holds all the parts.
func (r result) says(t *testing.T, status int, parts ...string) {
	t.Helper()
	lacks := slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(r.stderr, part) })
	if r.status != status || lacks || !strings.HasPrefix(r.stderr, "vkfx: ") || strings.Count(r.stderr, "\n") != 1 {
		t.Errorf("status %d, standard error %q; want %d and one line with %q", r.status, r.stderr, status, parts)
	}
}

// shell prepares a bash script in which $VKFX is the program. A pipeline fails if any part does.
func shell(t *testing.T, script string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	check(t, err)
	cmd := exec.CommandContext(t.Context(), "bash", "-o", "pipefail", "-c", script)
	cmd.Env = append(cmd.Environ(), "VKFX="+self)
	return cmd
}

// runShell runs a [shell] script to its end.
func runShell(t *testing.T, script string) (r result) {
	t.Helper()
	r.status, r.stdout, r.stderr = programtest.Run(t, shell(t, script))
	return r
}

// sh runs other programs, which must succeed, and returns what they print.
func sh(t *testing.T, script string) string {
	t.Helper()
	r := runShell(t, "set -e; "+script)
	if r.status != 0 {
		t.Fatalf("%s: status %d: %s%s", script, r.status, r.stdout, r.stderr)
	}
	return strings.TrimSpace(r.stdout)
}

// made holds the files that each script of [shOnce] left.
var made = map[string]map[string]string{}

// shOnce is [sh] for a slow script that makes the same files for several tests. Later tests get copies.
func shOnce(t *testing.T, script string) {
	t.Helper()
	if made[script] == nil {
		sh(t, script)
		made[script] = snapshot(t)
	}
	for path, content := range made[script] {
		if content != aFolder {
			writeFile(t, path, content)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// near is false for NaN.
func near(got, want, tolerance float64) bool { return math.Abs(got-want) <= tolerance }

func lastWord(line string) string { return line[strings.LastIndex(line, " ")+1:] }

// inTempDir moves the test into an empty folder.
func inTempDir(t *testing.T) {
	t.Helper()
	t.Chdir(t.TempDir())
}

func readFile(t *testing.T, path string) []byte {
	t.Helper()
	content, err := os.ReadFile(path)
	check(t, err)
	return content
}

// writeFile makes the file's folder too.
func writeFile[T string | []byte](t *testing.T, path string, content T) {
	t.Helper()
	check(t, os.MkdirAll(filepath.Dir(path), 0o777))
	check(t, os.WriteFile(path, []byte(content), 0o666))
}

// wantFiles demands that a folder holds those names and no other, hidden or not.
func wantFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	check(t, err)
	var got []string
	for _, e := range entries {
		got = append(got, e.Name())
	}
	wantEqual(t, "the files in "+folder, got, slices.Sorted(slices.Values(want)))
}

func wantEqual[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("%s: got %+v, want %+v", what, got, want)
	}
}

// wantText demands that a text holds all the parts.
func wantText[T string | []byte](t *testing.T, what string, text T, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(string(text), part) {
			t.Errorf("%s lacks %q: %.2000q", what, part, text)
		}
	}
}

// wantNear demands bytes that each lie within tolerance of those wanted.
func wantNear(t *testing.T, what string, got, want []byte, tolerance int) {
	t.Helper()
	if len(got) != len(want) {
		t.Fatalf("%s has %d bytes, want %d", what, len(got), len(want))
	}
	for i := range got {
		if int(max(got[i], want[i])-min(got[i], want[i])) > tolerance {
			t.Fatalf("%s: byte %d is %d, want %d ± %d", what, i, got[i], want[i], tolerance)
		}
	}
}
