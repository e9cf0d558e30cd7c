package pagejs

import "context"

// Command names a function of the page runtime and gives the types of its arguments and result.
// The function has the same name in runtime/commands.js.
type Command[Args, Result any] string

// None stands for the arguments or the result of a command that has none. Its only value is nil.
type None *struct{}

// Target is a frame or an element that commands run on. Call decodes the result into out, which
// may be nil.
type Target interface {
	Call(ctx context.Context, command string, args, out any) error
}

// Call runs the command and returns its result.
func (c Command[Args, Result]) Call(ctx context.Context, on Target, args Args) (Result, error) {
	var result Result
	err := on.Call(ctx, string(c), args, &result)
	return result, err
}

// Run runs the command and discards its result.
func (c Command[Args, Result]) Run(ctx context.Context, on Target, args Args) error {
	return on.Call(ctx, string(c), args, nil)
}

// Frame is a Target that also says which of its documents answered.
type Frame[Document any] interface {
	Query(ctx context.Context, command string, args, out any) (Document, error)
}

// Query runs a command whose result holds element ids, and returns the document that they belong to.
func Query[Document, Args, Result any](
	ctx context.Context, frame Frame[Document], command Command[Args, Result], args Args,
) (Document, Result, error) {
	var result Result
	document, err := frame.Query(ctx, string(command), args, &result)
	return document, result, err
}
