// Package usage words the errors that a command ends with, such as those that are the command line's fault.
package usage

import (
	"errors"
	"fmt"

	"github.com/vkfx/vkfx/compute"
	"github.com/vkfx/vkfx/passes"
)

// An Error makes a command exit with status 2.
type Error string

func (e Error) Error() string { return string(e) }

// Saved is wrapped by an error to say what was written before it. That is reported even after an interrupt.
type Saved string //nolint:errname // it is never an error by itself

func (s Saved) Error() string { return string(s) }

// Errorf formats an [Error].
func Errorf(format string, args ...any) error { return Error(fmt.Sprintf(format, args...)) }

// Explain returns an error's message. For a missing input, that says how to supply it.
func Explain(err error) string {
	missing, ok := errors.AsType[*compute.MissingInputError](err)
	if !ok {
		return err.Error()
	}
	in := passes.AuxInputNamed(missing.Name)
	message := fmt.Sprintf("the chain needs the input %q: add --input %[1]s=FILE", in.Name)
	if in.Help != "" {
		message += " (" + in.Help + ")"
	}
	if in.InEXR {
		message += ", or use an EXR that has it"
	}
	return message
}
