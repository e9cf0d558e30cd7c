// Command gendocs prints the reference page of the methods.
package main

import (
	"fmt"

	"browserd/methods"
	"browserd/methods/registry"
)

func main() {
	fmt.Print(registry.New(registry.Options{}, methods.All(nil)...).Reference())
}
