package control

// ServerProcess identifies the Agentik that listens in dir.
func ServerProcess(dir string) (Peer, error) {
	conn, err := dial(dir)
	if err != nil {
		return Peer{}, err
	}
	defer conn.Close()
	return peerOf(conn)
}
