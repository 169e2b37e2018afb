package main

import (
	"encoding/xml"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// registry is the part of vk.xml that the generator reads.
type registry struct {
	Types    []typeDef `xml:"types>type"`
	Commands []command `xml:"commands>command"`
	Enums    []struct {
		Name   string      `xml:"name,attr"`
		Values []enumValue `xml:"enum"`
	} `xml:"enums"`
	Promoted   []enumValue `xml:"feature>require>enum"`
	Extensions []struct {
		Number int         `xml:"number,attr"`
		Values []enumValue `xml:"require>enum"`
	} `xml:"extensions>extension"`
}

type typeDef struct {
	Category string        `xml:"category,attr"`
	NameAttr string        `xml:"name,attr"`
	Name     string        `xml:"name"`
	Members  []declaration `xml:"member"`
}

type command struct {
	Proto  declaration   `xml:"proto"`
	Params []declaration `xml:"param"`
}

// declaration is a C member or parameter. Text holds its stars and brackets.
type declaration struct {
	API    string `xml:"api,attr"`
	Values string `xml:"values,attr"`
	Type   string `xml:"type"`
	Name   string `xml:"name"`
	Length string `xml:"enum"`
	Text   string `xml:",chardata"`
}

type enumValue struct {
	Name      string `xml:"name,attr"`
	Value     string `xml:"value,attr"`
	BitPos    string `xml:"bitpos,attr"`
	Alias     string `xml:"alias,attr"`
	Extends   string `xml:"extends,attr"`
	Offset    string `xml:"offset,attr"`
	Extension int    `xml:"extnumber,attr"`
	Dir       string `xml:"dir,attr"`
}

var arrayLength = regexp.MustCompile(`\[(\d+)\]`)

func parseRegistry(data []byte) (*registry, error) {
	r := new(registry)
	return r, xml.Unmarshal(data, r)
}

// forVulkan drops the declarations that belong to Vulkan SC alone.
func forVulkan(all []declaration) []declaration {
	return slices.DeleteFunc(slices.Clone(all), func(d declaration) bool { return d.API == "vulkansc" })
}

func (r *registry) typeDef(name string) typeDef {
	return r.Types[slices.IndexFunc(r.Types, func(t typeDef) bool { return t.NameAttr+t.Name == name })]
}

func (r *registry) command(name string) command {
	return r.Commands[slices.IndexFunc(r.Commands, func(c command) bool { return c.Proto.Name == name })]
}

// values lists an enum's values, each once, with Value filled in. Extends is
// empty for those of Vulkan 1.0.
func (r *registry) values(enum string) []enumValue {
	var all []enumValue
	add := func(v enumValue, extension int) {
		if v.Alias != "" || slices.ContainsFunc(all, func(o enumValue) bool { return o.Name == v.Name }) {
			return
		}
		if v.Extension != 0 {
			extension = v.Extension
		}
		if v.BitPos != "" {
			v.Value = "1 << " + v.BitPos
		} else if offset, err := strconv.Atoi(v.Offset); err == nil {
			v.Value = v.Dir + strconv.Itoa(1000000000+(extension-1)*1000+offset)
		}
		all = append(all, v)
	}
	for _, e := range r.Enums {
		if e.Name == enum {
			for _, v := range e.Values {
				add(v, 0)
			}
		}
	}
	for _, v := range r.Promoted {
		if v.Extends == enum {
			add(v, 0)
		}
	}
	for _, e := range r.Extensions {
		for _, v := range e.Values {
			if v.Extends == enum {
				add(v, e.Number)
			}
		}
	}
	return all
}

func (r *registry) value(enum, name string) enumValue {
	all := r.values(enum)
	return all[slices.IndexFunc(all, func(v enumValue) bool { return v.Name == name })]
}

// constantName turns VK_FORMAT_R32_SFLOAT into FormatR32Sfloat.
func constantName(c string) string {
	var name strings.Builder
	for _, word := range strings.Split(c, "_")[1:] {
		if strings.ContainsAny(word, "0123456789") || word == "EXT" || word == "KHR" {
			name.WriteString(word)
		} else {
			name.WriteString(word[:1] + strings.ToLower(word[1:]))
		}
	}
	return name.String()
}
