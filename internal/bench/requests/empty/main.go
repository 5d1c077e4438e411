// Empty does nothing. It is the least that starting a Go program costs.
package main

func main() {}
