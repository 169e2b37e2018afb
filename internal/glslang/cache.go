package glslang

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
)

// cachePath is empty if the user has no cache folder. The file holds the digest of a result and then the result,
// so that one which was cut off or damaged is ignored.
func cachePath(text string) string {
	base, err := os.UserCacheDir()
	if err != nil {
		return ""
	}
	return filepath.Join(base, "vkfx", "shaders", fmt.Sprintf("%x", sha256.Sum256([]byte(text))))
}

// ReadCache returns what was stored for a shader's text, or nil.
func ReadCache(text string) []byte {
	file, err := os.ReadFile(cachePath(text))
	if err != nil || len(file) <= sha256.Size || sha256.Sum256(file[sha256.Size:]) != [sha256.Size]byte(file) {
		return nil
	}
	return file[sha256.Size:]
}

// WriteCache stores a result for a shader's text. It may fail, at the cost of compiling again.
func WriteCache(text string, result []byte) {
	path := cachePath(text)
	if path == "" || os.MkdirAll(filepath.Dir(path), 0o700) != nil {
		return
	}
	sum := sha256.Sum256(result)
	_ = os.WriteFile(path, append(sum[:], result...), 0o600)
}
