//go:build !linux

package main

import "os"

func widen(*os.File) {}
