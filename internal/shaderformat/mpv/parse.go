package mpv

import (
	"cmp"
	"fmt"
	"image"
	"slices"
	"strings"

	"github.com/vkfx/vkfx/compute"
)

// readers read the blocks that are not passes, by their first directive.
var readers = map[string]func(*File, block) error{
	"PARAM": (*File).readParam, "TEXTURE": (*File).readTexture, "BUFFER": (*File).readBuffer,
}

// Parse reads a file's text. An error names path and a line.
func Parse(path, text string) (*File, error) {
	if len(text) > MaxSize {
		return nil, fmt.Errorf("%s: the file is past the limit of %d MiB", path, MaxSize>>20)
	}
	f := &File{path: path, names: slices.Clone(builtinNames)}
	// Passes come last, since they may use the parameters after them. A joined file keeps its parts' byte order marks.
	var passes []block
	for b := range blocks(strings.ReplaceAll(text, "\uFEFF", "")) {
		if read := readers[b.directives[0].word]; read != nil {
			if err := read(f, b); err != nil {
				return nil, err
			}
		} else if len(passes) == maxPasses {
			return nil, f.errorf(b.directives[0].line, "the file is past the limit of %d passes", maxPasses)
		} else {
			passes = append(passes, b)
		}
	}
	for _, b := range passes {
		if err := f.readPass(b); err != nil {
			return nil, err
		}
	}
	return f, nil
}

// each calls read on a block's directives, and adds the file and the line to its error.
func (f *File) each(b block, read func(directive) error) error {
	for _, d := range b.directives {
		if err := read(d); err != nil {
			return f.errorf(d.line, "%v", err)
		}
	}
	return nil
}

func (f *File) readPass(b block) error {
	p := &pass{line: b.directives[0].line, save: hooked, components: 4, body: b.body}
	if err := f.each(b, func(d directive) error { return f.readPassDirective(p, d) }); err != nil {
		return err
	}
	p.label = cmp.Or(p.label, fmt.Sprintf("pass %d", len(f.passes)+1))
	if p.stages == nil {
		f.warnings = append(f.warnings, f.errorf(p.line, "the pass has no HOOK, so it never runs").Error())
	} else {
		f.passes = append(f.passes, p)
	}
	return nil
}

func (f *File) readPassDirective(p *pass, d directive) (err error) {
	switch d.word {
	case "DESC":
		p.label = d.description()
	case "HOOK":
		return f.readHook(p, d)
	case "BIND":
		return f.readBind(p, d)
	case "SAVE":
		if p.save, err = f.image(d); err == nil && f.region(p.save) != nil {
			return d.takes("a name that no buffer or storage texture has")
		}
	case "WIDTH":
		p.width, err = f.readExpression(d)
	case "HEIGHT":
		p.height, err = f.readExpression(d)
	case "WHEN":
		p.when, err = f.readExpression(d)
	case "COMPONENTS":
		var count []int
		if count, err = d.integers("a count", 4, 1); err == nil {
			p.components = count[0]
		}
	case "OFFSET":
		return p.readOffset(d)
	case "COMPUTE":
		var sizes []int
		if sizes, err = d.integers("a block's width and height, and perhaps a group's", 1024, 2, 4); err == nil {
			p.block, p.group = image.Pt(sizes[0], sizes[1]), image.Pt(sizes[len(sizes)-2], sizes[len(sizes)-1])
		}
	default:
		return unknown(d, "pass")
	}
	return err
}

// maxNames is more than the passes can save, and keeps a file's names quick to search.
const maxNames = 4 * maxPasses

func (f *File) image(d directive) (name, error) {
	word, err := d.name()
	if err == nil && len(f.names) > maxNames {
		err = errTooManyNames
	}
	return f.intern(word), err
}

// ownName returns the name of a texture or a buffer.
func (f *File) ownName(d directive) (name, error) {
	n, err := f.image(d)
	if err == nil && n <= nativeCropped {
		err = d.takes("a name that no stage has")
	}
	return n, err
}

var errTooManyNames = fmt.Errorf("the file is past the limit of %d names of images", maxNames)

func (f *File) readHook(p *pass, d directive) error {
	stage, err := f.image(d)
	switch {
	case err != nil:
		return err
	case slices.Contains([]string{"SIGMOID", "XYZ", "ALPHA", "ALPHA_SCALED"}, d.rest):
		return fmt.Errorf("the stage %s is not supported", d.rest)
	case stage > output:
		return fmt.Errorf("%s is not a stage. They are %s", d.rest, strings.Join(builtinNames[:output+1], ", "))
	case !slices.Contains(p.stages, stage):
		p.stages = append(p.stages, stage)
	}
	return nil
}

func (f *File) readBind(p *pass, d directive) error {
	n, err := f.image(d)
	switch {
	case err != nil || slices.ContainsFunc(p.binds, func(b bind) bool { return b.name == n }):
		return err
	case len(p.binds) == compute.MaxReads:
		return fmt.Errorf("BIND %s is past the limit of %d in a pass", d.rest, compute.MaxReads)
	}
	p.binds = append(p.binds, bind{n, d.line, f.didNothing(d.line, "BIND "+d.rest+" names no image there")})
	return nil
}

func (p *pass) readOffset(d directive) error {
	p.aligns, p.offset, p.offsetLine = d.rest == "ALIGN", [2]float64{}, d.line
	if p.aligns {
		return nil
	}
	const usage = "two numbers, or ALIGN"
	words, err := d.fields(usage, 2)
	for i, word := range words {
		var ok bool
		if p.offset[i], ok = number(word); !ok {
			return d.takes(usage)
		}
	}
	return err
}

// didNothing returns the warning for a file that wrote nothing, with the reason and its line.
func (f *File) didNothing(line int, why string) string {
	return f.errorf(line, "the shader did nothing, since %s", why).Error()
}
