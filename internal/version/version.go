// Package version names this build.
package version

// Number is the version of browserd.
const Number = "0.1.0"
