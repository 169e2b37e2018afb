package outfile

import "os"

// A recording is a file that another program is writing from a source that cannot be read again.
type recording struct {
	stop     func() // ends that program
	playable bool   // whether the file is of use though it ends early
	target   string
}

// Record marks the file as a recording. stop must end the program that writes it. If it is playable when
// truncated, Discard and [Abandon] keep what has been written.
func (f *File) Record(stop func(), playable bool) {
	if f.temp != "" {
		f.recording = &recording{stop, playable, f.target}
		unfinished.names.Store(f.temp, f.recording)
	}
}

// Recording reports whether any recording is unfinished.
func Recording() bool {
	for _, value := range unfinished.names.Range {
		if r, _ := value.(*recording); r != nil {
			return true
		}
	}
	return false
}

// giveUp removes an unfinished file, unless it is a playable recording with something in it. r may be nil.
func giveUp(temp string, r *recording) {
	if r != nil {
		r.stop()
		if info, err := os.Stat(temp); r.playable && err == nil && info.Size() > 0 && os.Rename(temp, r.target) == nil {
			return
		}
	}
	removeHidden(temp)
}
