//go:build cgo

package main

// #include "support.h"
import "C"

import (
	"cmp"
	"unsafe"

	"github.com/vkfx/vkfx/passes"
)

var kinds = map[passes.Kind]C.vkfx_kind{
	passes.Number: C.VKFX_KIND_NUMBER, passes.Integer: C.VKFX_KIND_INTEGER,
	passes.Vector: C.VKFX_KIND_VECTOR, passes.Colour: C.VKFX_KIND_COLOR,
	passes.Choice: C.VKFX_KIND_CHOICE, passes.Text: C.VKFX_KIND_TEXT, passes.Numbers: C.VKFX_KIND_NUMBERS,
}

func catalogued(i C.size_t) (passes.Info, error) {
	all := passes.All()
	if i >= C.size_t(len(all)) {
		return passes.Info{}, wrongf("there are %d effects, and so no effect %d", len(all), i)
	}
	return all[i], nil
}

type describer func(effect C.size_t) (passes.Info, error)

func (d describer) effect(i C.size_t, into *C.vkfx_effect_info) error {
	info, err := d(i)
	if _, wrong := sizeOf(into); err != nil || wrong != nil {
		return cmp.Or(err, wrong)
	}
	into.name, into.summary, into.example = internText(info.Name), internText(info.Summary), internText(info.Example)
	into.parameter_count = C.size_t(len(info.Params))
	return nil
}

func (d describer) parameter(effect, i C.size_t, into *C.vkfx_parameter_info) error {
	info, err := d(effect)
	if _, wrong := sizeOf(into); err != nil || wrong != nil {
		return cmp.Or(err, wrong)
	} else if i >= C.size_t(len(info.Params)) {
		return wrongf("%s has %d parameters, and so no parameter %d", info.Name, len(info.Params), i)
	}
	p := info.Params[i]
	into.name, into.help = internText(p.Name), internText(p.Help)
	into.default_text, into.choices = internText(p.Default), internList(p.Choices)
	into.kind, into.minimum, into.maximum = kinds[p.Kind], C.double(p.Min), C.double(p.Max)
	if p.Kind == passes.Choice {
		into.minimum, into.maximum = 0, C.double(len(p.Choices)-1)
	}
	into.count = C.size_t(copy(unsafe.Slice((*float64)(&into.values[0]), len(into.values)), p.Numbers()))
	putText(into.text[:], p.Value)
	return nil
}

//export vkfx_catalog_count
func vkfx_catalog_count() C.size_t { return C.size_t(len(passes.All())) }

//export vkfx_catalog_effect
func vkfx_catalog_effect(effect C.size_t, into *C.vkfx_effect_info) C.vkfx_result {
	return guard(func() error { return describer(catalogued).effect(effect, into) })
}

//export vkfx_catalog_parameter
func vkfx_catalog_parameter(effect, parameter C.size_t, into *C.vkfx_parameter_info) C.vkfx_result {
	return guard(func() error { return describer(catalogued).parameter(effect, parameter, into) })
}

//export vkfx_chain_effect
func vkfx_chain_effect(h *C.vkfx_chain, effect C.size_t, into *C.vkfx_effect_info) C.vkfx_result {
	return use(handleOf(h), "chain", func(c *chainObject) error { return describer(c.describe).effect(effect, into) })
}

//export vkfx_chain_parameter
func vkfx_chain_parameter(h *C.vkfx_chain, effect, parameter C.size_t, into *C.vkfx_parameter_info) C.vkfx_result {
	return use(handleOf(h), "chain", func(c *chainObject) error { return describer(c.describe).parameter(effect, parameter, into) })
}
