package cli

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/winnow/winnow"
	"github.com/winnow/winnow/schema"
)

// readText returns a file as UTF-8. PowerShell's ">" writes UTF-16.
func readText(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if err == nil {
		data, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	}
	return data, err
}

func readSchema(path string) (schema.Schema, error) {
	data, err := readText(path)
	if err != nil {
		return schema.Schema{}, err
	}
	s, err := schema.FromJSONSchema(data)
	if err != nil {
		return s, fmt.Errorf("%s: %w", path, err)
	}
	return s, nil
}

func writeSchema(ctx context.Context, q winnow.Query, to io.Writer) error {
	s, err := schema.InferFrom(q.Iter(ctx))
	if err != nil {
		return err
	}
	encoder := json.NewEncoder(to)
	encoder.SetIndent("", "  ")
	return encoder.Encode(s)
}
