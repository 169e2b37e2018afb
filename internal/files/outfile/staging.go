package outfile

import (
	"cmp"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
)

// A Staging holds several outputs in hidden folders, so that they appear together or not at all. The zero value is
// empty. It is not safe for concurrent use.
type Staging struct {
	// locks has, for each folder that exists, the hidden file that claims the hidden folder in it.
	locks map[string]*File
}

// folderSuffix turns a hidden file's name into that of its folder. Whatever removes the file removes that too.
const folderSuffix = ".d"

var stagingFolder = regexp.MustCompile(`\.vkfx-[A-Z2-7]{26}\.d[/\\]`)

// Unstaged returns a message with each staged name in it replaced by the user's.
func Unstaged(message string) string { return stagingFolder.ReplaceAllString(message, "") }

// Path returns where to write in place of a file, or of a pattern for files. That folder exists. Folders that are
// missing on the way to path itself are made only by Commit.
func (s *Staging) Path(path string) (string, error) {
	if err := checkReplaceable(path); err != nil {
		return "", err
	}
	folder, name := filepath.Split(path)
	for _, err := os.Stat(folder + "."); err != nil && folder != ""; _, err = os.Stat(folder + ".") {
		parent, missing := filepath.Split(folder[:len(folder)-1])
		folder, name = parent, filepath.Join(missing, name)
	}
	lock := s.locks[folder]
	if lock == nil {
		var err error
		if lock, err = Scratch(folder+"staged", ""); err != nil {
			return "", (&File{path: path}).pathError("create", err)
		}
		if s.locks == nil {
			s.locks = map[string]*File{}
		}
		s.locks[folder] = lock
	}
	staged := folder + filepath.Join(filepath.Base(lock.temp)+folderSuffix, name)
	return staged, os.MkdirAll(filepath.Dir(staged), 0o777)
}

// checkReplaceable refuses a folder, and a file that is protected from writing.
func checkReplaceable(path string) error {
	if info, err := os.Stat(path); err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return nil
	}
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if err == nil {
		old.Close()
	}
	return err
}

// each calls do with every staged file, and the name that it is to have.
func (s *Staging) each(do func(staged, path string) error) error {
	for folder, lock := range s.locks {
		root := lock.temp + folderSuffix
		err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			return do(filepath.Join(root, name), folder+filepath.FromSlash(name))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// Commit puts every staged file in place, once approve has accepted all their names.
func (s *Staging) Commit(approve func(paths []string) error) error {
	var paths []string
	err := s.each(func(_, path string) error {
		paths = append(paths, path)
		return checkReplaceable(path)
	})
	if err = cmp.Or(err, approve(paths)); err != nil {
		return err
	}
	return s.each(move)
}

func move(staged, path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	f, err := Create(path)
	if err != nil {
		return err
	}
	defer f.Discard()
	if f.temp == "" || os.Rename(staged, f.temp) != nil { // a link may lead to another file system
		content, err := os.Open(staged)
		if err != nil {
			return err
		}
		defer content.Close()
		if _, err := io.Copy(f, content); err != nil {
			return err
		}
	}
	return f.Commit()
}

// Discard removes what is still staged. It can be deferred.
func (s *Staging) Discard() {
	for _, lock := range s.locks {
		lock.Discard()
	}
}

// removeHidden removes a hidden file, and the folder that it may claim.
func removeHidden(temp string) {
	_ = os.RemoveAll(temp + folderSuffix)
	_ = os.Remove(temp)
}
