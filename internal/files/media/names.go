package media

import (
	"errors"
	"fmt"
	"io/fs"
	"regexp"
	"strings"
)

// urlParts matches a URL's scheme, any user and password, and the rest up to any query.
var urlParts = regexp.MustCompile(`^([A-Za-z][A-Za-z0-9+]+://)(?:[^/?]*@)?([^?]*)`)

// IsURL reports whether a name starts with a scheme, other than that of files.
func IsURL(name string) bool {
	return urlParts.MatchString(name) && !strings.HasPrefix(strings.ToLower(name), "file:")
}

// withoutSecrets leaves out a URL's password and query, since messages end up in logs.
func withoutSecrets(name string) string {
	if !IsURL(name) {
		return name
	}
	found := urlParts.FindStringSubmatch(name)
	return found[1] + found[2]
}

// InputName is what messages call an input's path.
func InputName(path string) string {
	if path == Stdio {
		return "standard input"
	}
	return withoutSecrets(path)
}

// OutputName is what messages call an output's path.
func OutputName(path string) string {
	if path == Stdio {
		return "standard output"
	}
	return withoutSecrets(path)
}

// Named puts a file's name before an error, once. It returns nil for nil.
func Named(name string, err error) error {
	if err == nil {
		return nil
	} else if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return fmt.Errorf("%s: %w", name, err)
}
