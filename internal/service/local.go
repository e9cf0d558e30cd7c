package service

import (
	"context"
	"encoding/json"

	"browserd/internal/text"
	"browserd/methods/registry"
)

// Call runs a method as the one local owner, and decodes its result into result, which may be nil.
// The error of a method is a *fault.Error.
func (s *Service) Call(ctx context.Context, method string, params, result any) error {
	encoded, err := text.JSON(params)
	if err != nil {
		return err
	}
	outcome := s.Registry.Call(ctx, registry.Caller{Owner: registry.LocalOwner}, method, encoded)
	if outcome.Err != nil {
		return outcome.Err
	}
	if result == nil {
		return nil
	}
	return json.Unmarshal(outcome.Result, result)
}
