package view

import (
	"cmp"
	"errors"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"time"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/internal/command/usage"
	"github.com/vkfx/vkfx/internal/command/view/edit"
	"github.com/vkfx/vkfx/internal/command/view/watch"
	"github.com/vkfx/vkfx/passes"
)

// A compiledStack is a stack that has compiled, with what the viewer needs of its plan.
type compiledStack struct {
	stack    edit.Stack
	viewed   string         // the input or the pass that is on show, if not the result
	chain    passes.Chain   // that leads to it
	layout   compute.Layout // of that
	warnings []string
}

// A Session is the chain as the user and saved files change it. Whatever goes wrong,
// it keeps the last one that ran. It needs no device.
type Session struct {
	inputs  compute.Layouts
	options compute.Options
	report  func(message string)
	watcher *watch.Watcher

	current      compiledStack
	good         *compiledStack // the last that ran, if any has
	fellBack     bool           // whether current is good again, and has yet to run
	undone, done []edit.Stack   // the latest last
	version      int            // counts changes of the chain

	saved  edit.Stack // as the flags gave it, or as it was last saved
	edited bool       // whether the user has changed it since

	// An edit's error lasts until the next edit, and a reload's until a good reload.
	editErr, reloadErr error
	presetUnread       bool // whether the preset's file is newer than good
	filesUnread        bool // likewise for any file
}

// NewSession checks a stack against its inputs, and starts watching its files.
// report is told each later error once.
func NewSession(stack edit.Stack, inputs compute.Layouts, o compute.Options, report func(string)) (_ *Session, err error) {
	s := &Session{inputs: inputs, options: o, report: report, saved: stack}
	if err = s.adopt(stack, nil); err != nil {
		return nil, err
	}
	if s.watcher, err = watch.New(); err != nil {
		return nil, err
	}
	s.watch()
	return s, nil
}

// Close stops watching.
func (s *Session) Close() { s.watcher.Close() }

// Stack is the chain that should be on show.
func (s *Session) Stack() edit.Stack { return s.current.stack }

// Err is the error that should be on show, if any.
func (s *Session) Err() error { return cmp.Or(s.editErr, s.reloadErr) }

func (s *Session) plan(stack edit.Stack) (compiledStack, error) {
	p := compiledStack{stack: stack, chain: stack.Chain()}
	if slices.Contains(s.viewable(stack), s.current.viewed) {
		p.viewed = s.current.viewed
	}
	if p.viewed != "" && !p.showsData() {
		p.chain = append(p.chain, tap(p.viewed))
	}
	plan, err := compute.Compile(p.chain.Build, s.inputs, s.options)
	if err != nil {
		return p, err
	}
	p.layout, p.warnings = plan.Layouts(compute.Output)[compute.Color], plan.Warnings()
	return p, nil
}

// Check is an [edit.Check].
func (s *Session) Check(stack edit.Stack) error {
	_, err := s.plan(stack)
	return err
}

func (s *Session) adopt(stack edit.Stack, err error) error {
	if err != nil {
		return err
	}
	next, err := s.plan(stack)
	if err != nil {
		return err
	}
	for _, warning := range next.warnings {
		if !slices.Contains(s.current.warnings, warning) {
			s.report("warning: " + warning)
		}
	}
	s.current, s.fellBack = next, false
	s.version++
	return nil
}

// Move takes a stack that differs only in its cursor.
func (s *Session) Move(stack edit.Stack) { s.current.stack, s.editErr = stack, nil }

func (s *Session) fail(kept *error, err error) {
	if err != nil && (*kept == nil || (*kept).Error() != err.Error()) {
		s.report(usage.Explain(err))
	}
	*kept = err
}

// Ran records that the device has run the chain.
func (s *Session) Ran() {
	s.good, s.fellBack = new(s.current), false
	if s.filesUnread && s.reloadErr == nil {
		s.presetUnread, s.filesUnread = false, false
	}
}

// Reject records that the device failed to run the chain. It reports whether there is an earlier one to go back to.
func (s *Session) Reject(err error) bool {
	if s.good == nil || s.fellBack {
		return false
	}
	if s.filesUnread && s.reloadErr == nil {
		s.fail(&s.reloadErr, err)
	} else {
		s.fail(&s.editErr, err)
	}
	refused := s.current.stack.Files()
	s.current, s.fellBack = *s.good, true
	s.version++
	s.watch(refused...)
	return true
}

// Poll reloads what has been saved, and reports whether anything had.
func (s *Session) Poll(now time.Time) bool {
	changed := s.watcher.Changed(now)
	if len(changed) > 0 {
		s.reload(slices.ContainsFunc(s.Stack().PresetPaths(), func(path string) bool { return slices.Contains(changed, path) }))
	}
	return len(changed) > 0
}

// Reload reads every file again. A preset's file replaces any edits.
func (s *Session) Reload() { s.reload(s.Stack().PresetPaths() != nil) }

func (s *Session) reload(presetChanged bool) {
	read := s.Stack().RereadFiles
	s.presetUnread, s.filesUnread = s.presetUnread || presetChanged, true
	if s.presetUnread {
		read = s.Stack().RereadPreset
	}
	stack, err := read()
	wasUnsaved := s.Unsaved()
	s.editErr = nil
	s.fail(&s.reloadErr, s.adopt(stack, err))
	if s.reloadErr == nil {
		s.done, s.undone = nil, nil // they hold what the files used to
		s.rereadSaved(wasUnsaved)
	}
	s.watch(stack.Files()...)
}

// rereadSaved follows a reload, which is no edit, and which drops the edits of a preset.
func (s *Session) rereadSaved(wasUnsaved bool) {
	if wasUnsaved && s.presetUnread {
		if saved, err := s.saved.RereadPreset(); err == nil {
			s.saved = saved
		}
	}
	if !wasUnsaved || !s.Unsaved() {
		s.markSaved()
	}
}

func (s *Session) markSaved() { s.saved, s.edited = s.Stack(), false }

// Unsaved reports whether quitting would lose edits.
func (s *Session) Unsaved() bool { return s.edited && !s.saved.Same(s.Stack()) }

// place matches "FILE:LINE:" at the start of an error, or after another such place.
var place = regexp.MustCompile(`(?:^| )((?:[A-Za-z]:)?[^:]+):\d+:`)

// watch covers the chain's files. After a failed reload the fix may lie in a file
// that the chain does not read yet, so it adds those that the error names, and
// every file's neighbours.
func (s *Session) watch(more ...string) {
	paths := append(s.Stack().Files(), more...)
	if missing, ok := errors.AsType[*fs.PathError](s.reloadErr); ok {
		paths = append(paths, missing.Path)
	}
	if s.reloadErr != nil {
		for _, found := range place.FindAllStringSubmatch(s.reloadErr.Error(), -1) {
			paths = append(paths, found[1])
		}
	}
	if err := s.watcher.Set(paths, s.reloadErr != nil); err != nil {
		s.report(err.Error())
	}
}

// maxUndo bounds the edits that are kept.
const maxUndo = 1000

// Edit takes the result of an edit, unless that failed or cannot run. It reports whether the chain
// has changed, which can then be undone.
func (s *Session) Edit(stack edit.Stack, err error) (changed bool) {
	before := s.Stack()
	s.Amend(stack, err)
	if before.Same(s.Stack()) {
		return false
	}
	s.done, s.undone = append(s.done[max(len(s.done)+1-maxUndo, 0):], before), nil
	return true
}

// Amend is Edit for the rest of a drag, which is undone with its start.
func (s *Session) Amend(stack edit.Stack, err error) {
	before := s.Stack()
	s.fail(&s.editErr, s.adopt(stack, err))
	s.edited = s.edited || !before.Same(s.Stack())
	if !slices.Equal(before.Files(), s.Stack().Files()) {
		s.watch()
	}
}

// Try is Edit for a dialog, which shows the error itself.
func (s *Session) Try(stack edit.Stack, err error) error {
	if err == nil {
		err = s.Check(stack)
	}
	if err == nil {
		s.Edit(stack, nil)
	}
	return err
}

// Undo takes back the last edit, or with redo the last undo.
func (s *Session) Undo(redo bool) {
	from, to, before := &s.done, &s.undone, s.Stack()
	if redo {
		from, to = to, from
	}
	if last := len(*from) - 1; last >= 0 {
		s.Amend((*from)[last], nil)
		*from, *to = (*from)[:last], append(*to, before)
	}
}

// A tap is an effect that outputs a named pass or an input, whatever comes before it.
type tap string

func (s tap) Add(g *compute.Graph, _ compute.Image) compute.Image { return g.Input(string(s)) }

// showsData reports whether the view is of an input that holds data.
func (p compiledStack) showsData() bool {
	return passes.AuxInputNamed(p.viewed).IsData() && !slices.Contains(p.stack.PassNames(), p.viewed)
}

// viewable lists what can be viewed, after an empty name for the result.
func (s *Session) viewable(stack edit.Stack) []string {
	names := append(slices.Collect(maps.Keys(s.inputs)), stack.PassNames()...)
	slices.Sort(names)
	names = slices.DeleteFunc(names, func(name string) bool { return name == compute.Color })
	return slices.Compact(append([]string{""}, names...))
}

// CycleView switches to the next input or pass, or with -1 the one before.
func (s *Session) CycleView(by int) {
	all, before := s.viewable(s.Stack()), s.current.viewed
	s.current.viewed = all[(slices.Index(all, before)+by+len(all))%len(all)]
	s.Amend(s.Stack(), nil)
	if s.editErr != nil {
		s.current.viewed = before
	}
}
