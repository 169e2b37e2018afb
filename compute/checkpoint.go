package compute

// Checkpoint returns img, marked so that [Graph.LastCheckpoint] finds it from any picture
// that is made from it. It adds no work.
func (g *Graph) Checkpoint(img Image) Image {
	if !g.owns(img.value, "Checkpoint") {
		return failed
	}
	img.checkpoint = len(g.checkpoints) + 1
	g.checkpoints = append(g.checkpoints, img)
	return img
}

// LastCheckpoint returns the last picture on the way to img that [Graph.Checkpoint] marked.
// If there is none, it returns the zero Image.
func (g *Graph) LastCheckpoint(img Image) Image {
	if img.checkpoint == 0 || !g.owns(img.value, "LastCheckpoint") {
		return Image{}
	}
	return g.checkpoints[img.checkpoint-1]
}
