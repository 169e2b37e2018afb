// Package outfile writes a file so that it appears whole or not at all.
package outfile

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// File is an output that is being written. Its bytes go to a hidden sibling, which
// Commit renames into place. Devices and FIFOs can't be replaced, so they are
// written directly. A File is not safe for concurrent use.
type File struct {
	path     string // as the user gave it, for errors
	target   string // path with its symlinks followed
	temp     string // empty when writing directly
	replaced fs.FileInfo
	file     *os.File
	release  func() // releases the lock on temp
	done     bool

	recording *recording // nil unless it is one
}

// Create starts the file at path, leaving one already there untouched until
// Commit. For a FIFO it waits for a reader. All errors from this package are
// *fs.PathError values that name path.
func Create(path string) (*File, error) {
	f := &File{path: path}
	if err := f.open(); err != nil {
		return nil, f.pathError("create", err)
	}
	return f, nil
}

func (f *File) open() error {
	if f.path == "" {
		return fs.ErrNotExist
	}
	info, err := os.Stat(f.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	target, descriptor, err := follow(f.path)
	if err != nil {
		return err
	}
	mode := fs.FileMode(0o666)
	if info != nil {
		if descriptor || !info.Mode().IsRegular() {
			// Appending keeps what a shell's >> or an earlier command put there.
			f.file, err = os.OpenFile(f.path, os.O_WRONLY|os.O_APPEND, 0)
			return err
		}
		// A rename ignores the file's own write protection, so ask first.
		old, err := os.OpenFile(f.path, os.O_WRONLY, 0)
		if err != nil {
			return err
		}
		_ = old.Close()
		f.replaced, mode = info, info.Mode().Perm()
	}
	f.target = target
	return f.makeTemp(target, filepath.Ext(f.path), mode)
}

// Scratch makes a hidden temporary file with an extension, which must be discarded. It lies
// beside the output, since that file system has room for files of such a size.
func Scratch(output, ext string) (*File, error) {
	f := &File{path: output}
	target, descriptor, err := follow(output)
	if info, missing := os.Stat(output); descriptor || missing == nil && !info.Mode().IsRegular() {
		target = filepath.Join(os.TempDir(), "scratch")
	}
	if err == nil {
		err = f.makeTemp(target, ext, 0o600)
	}
	return f, f.pathError("create", err)
}

func (f *File) makeTemp(beside, ext string, mode fs.FileMode) (err error) {
	unfinished.RLock()
	defer unfinished.RUnlock()
	for {
		f.temp = tempName(beside, ext)
		if f.file, err = os.OpenFile(f.temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode); err != nil {
			return err
		}
		// Another process's Sweep may remove the file before it is locked.
		f.release = hold(f.temp)
		if _, err := os.Lstat(f.temp); !errors.Is(err, fs.ErrNotExist) {
			unfinished.names.Store(f.temp, (*recording)(nil))
			return nil
		}
		f.release()
		_ = f.file.Close()
	}
}

// end is called once the hidden file has been renamed or removed.
func (f *File) end() {
	f.done = true
	if f.temp != "" {
		f.release()
		unfinished.names.Delete(f.temp)
	}
}

// Write implements io.Writer. It is unbuffered.
func (f *File) Write(p []byte) (int, error) {
	n, err := f.file.Write(p)
	return n, f.pathError("write", err)
}

// TempName returns a path that a child program can write instead of calling
// Write. The file exists already, and has the extension given to Create. For a
// device or FIFO it is the path given to Create.
func (f *File) TempName() string {
	if f.temp == "" {
		return f.path
	}
	return f.temp
}

// Commit closes the file and puts it in place. If that fails, nothing is left
// behind. It doesn't sync, so the promise covers the end of the process, not a
// power cut.
func (f *File) Commit() error {
	if f.done {
		return f.pathError("write", fs.ErrClosed)
	}
	if err := f.finish(); err != nil {
		f.Discard()
		return f.pathError("write", err)
	}
	f.end()
	return nil
}

func (f *File) finish() error {
	if err := f.file.Close(); err != nil || f.temp == "" {
		return err
	}
	if f.replaced != nil {
		// Gives back the bits that the umask took. FAT and some network shares
		// refuse, which is no reason to lose the output.
		_ = os.Chmod(f.temp, f.replaced.Mode().Perm())
	}
	return os.Rename(f.temp, f.target)
}

// Discard abandons the file. After Commit or Discard it does nothing, so it can
// be deferred.
func (f *File) Discard() {
	if f.done {
		return
	}
	defer f.end()
	_ = f.file.Close()
	if f.temp != "" {
		giveUp(f.temp, f.recording)
	}
}

// pathError swaps whichever name err carries for the one the user knows.
func (f *File) pathError(op string, err error) error {
	if err == nil {
		return nil
	}
	if cause := errors.Unwrap(err); cause != nil {
		err = cause
	}
	return &fs.PathError{Op: op, Path: f.path, Err: err}
}
