package metadata

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
)

// An xmlRule gives the new value of an attribute or the new text of an element, and
// whether it stays at all. A name's Space is its namespace, never its prefix. The
// declaration of a namespace is asked about under the empty name in it.
type xmlRule func(name xml.Name, value string) (_ string, keep bool)

// xmlEditor copies what a rule leaves alone byte for byte. encoding/xml's own
// encoder would rename every prefix.
type xmlEditor struct {
	rule     xmlRule
	out      []byte
	open     []openElement
	prefixes map[string][]string // each one's namespaces, the innermost last
}

type openElement struct {
	tag           xml.StartElement
	name          xml.Name
	from, content int // offsets in out
	text          []byte
}

func editXML(document []byte, rule xmlRule) ([]byte, error) {
	const maxDepth, longestPadding = 256, 4 << 10
	e := xmlEditor{rule: rule, prefixes: map[string][]string{}}
	decoder := xml.NewDecoder(bytes.NewReader(document))
	for seenRoot := false; ; {
		from := decoder.InputOffset()
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && seenRoot && len(e.open) == 0 {
			return e.out, nil
		}
		if err != nil || len(e.open) > maxDepth {
			return nil, errNotXML
		}
		raw := document[from:decoder.InputOffset()]
		switch token := token.(type) {
		case xml.StartElement:
			seenRoot = true
			e.start(token, raw)
		case xml.EndElement:
			if len(e.open) == 0 || e.open[len(e.open)-1].tag.Name != token.Name {
				return nil, errNotXML
			}
			e.end(raw)
		case xml.CharData:
			if len(e.open) > 0 {
				inner := &e.open[len(e.open)-1]
				inner.text = append(inner.text, token...)
			} else if len(raw) > longestPadding || len(bytes.TrimSpace(raw)) > 0 {
				raw = []byte("\n")
			}
			e.out = append(e.out, raw...)
		case xml.ProcInst:
			e.out = append(e.out, raw...)
		}
	}
}

var errNotXML = errors.New("it is not well-formed XML in UTF-8")

// declares returns the prefix that an attribute binds, which is empty for the default namespace.
func declares(a xml.Attr) (prefix string, ok bool) {
	if a.Name.Space == "xmlns" {
		return a.Name.Local, true
	}
	return "", a.Name == xml.Name{Local: "xmlns"}
}

func (e *xmlEditor) resolve(name xml.Name) xml.Name {
	if bound := e.prefixes[name.Space]; len(bound) > 0 {
		name.Space = bound[len(bound)-1]
	}
	return name
}

func (e *xmlEditor) start(tag xml.StartElement, raw []byte) {
	for _, a := range tag.Attr {
		if prefix, ok := declares(a); ok {
			e.prefixes[prefix] = append(e.prefixes[prefix], a.Value)
		}
	}
	var kept []xml.Attr
	for _, a := range tag.Attr {
		var keep bool
		if _, ok := declares(a); ok {
			_, keep = e.rule(xml.Name{Space: a.Value}, "")
		} else {
			a.Value, keep = e.rule(e.resolve(a.Name), a.Value)
		}
		if keep {
			kept = append(kept, a)
		}
	}
	from := len(e.out)
	if slices.Equal(kept, tag.Attr) {
		e.out = append(e.out, raw...)
	} else {
		e.out = append(e.out, "<"+qualified(tag.Name)...)
		for _, a := range kept {
			e.out = append(e.out, "\n "+qualified(a.Name)+`="`+escaper.Replace(a.Value)+`"`...)
		}
		if bytes.HasSuffix(raw, []byte("/>")) {
			e.out = append(e.out, '/')
		}
		e.out = append(e.out, '>')
	}
	e.open = append(e.open, openElement{tag: tag, name: e.resolve(tag.Name), from: from, content: len(e.out)})
}

// end is given no bytes for an element that closes itself.
func (e *xmlEditor) end(raw []byte) {
	element := e.open[len(e.open)-1]
	e.open = e.open[:len(e.open)-1]
	for _, a := range element.tag.Attr {
		if prefix, ok := declares(a); ok {
			e.prefixes[prefix] = e.prefixes[prefix][:len(e.prefixes[prefix])-1]
		}
	}
	switch text, keep := e.rule(element.name, string(element.text)); {
	case !keep, text != string(element.text) && len(raw) == 0:
		e.out = e.out[:element.from]
	case text != string(element.text):
		e.out = append(append(e.out[:element.content], escaper.Replace(text)...), raw...)
	default:
		e.out = append(e.out, raw...)
	}
}

func qualified(name xml.Name) string {
	if name.Space == "" {
		return name.Local
	}
	return name.Space + ":" + name.Local
}

var escaper = strings.NewReplacer(
	"&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\n", "&#xA;", "\r", "&#xD;", "\t", "&#x9;")
