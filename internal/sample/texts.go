package sample

// These draw the strings that logs hold, for the functions that read them.

func (g Gen) message() any {
	return Pick(g, "a,b", "1, 2.5,-", ",a,,", " a b\t", "\u00a0é ß\u2028", "Zoë", "", "GET /v2/users/17 from 10.0.0.1", "took 12ms, then 7ms",
		`a=1 b="x y" a=2 c`, `n=5 s="open`, "https://a.example:8080/p%20q?a=1&b=x+y&a=2#top", "/p?a=%zz", "01.03.2026 13:00", "29.03.2026 02:30")
}

func (g Gen) address() any {
	return Pick(g, "10.0.0.1", "10.255.255.255", "11.0.0.0", "192.168.1.10", "192.168.1.9:443", "::ffff:10.1.2.3", "fd00::1", "[fd00::1]:80",
		"::1", "", "-", "10.0.0", "10.0.0.256")
}

func (g Gen) size() any {
	return Pick[any](g, "95.4MB", "2 GiB", "1.1kB", "0.5 KiB", "7B", "16384 PiB", "0.07 TB", 512, 1.5, "big")
}

func (g Gen) level() any {
	return Pick[any](g, "trace", "debug", "info", "INFO", "warn", "Warning", "error", "fatal", "loud", 30, 50, 4)
}

func (g Gen) version() any {
	return Pick(g, "1.9.0", "1.10.0", "1.10", "1.010", "1.2.11", "v2", "V10", "v10a", "v10-a", "v_1", "v", "v0", "v00", "v18446744073709551616", "v9999999999999999999")
}
