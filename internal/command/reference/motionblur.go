package reference

// MotionBlur mixes each frame with the previous result. The first frame, and
// the first after a change of size, passes through.
func (c Context) MotionBlur(frames []*Image, amount float64) []*Image {
	results := make([]*Image, len(frames))
	var history *Image
	for i, frame := range frames {
		results[i] = c.combine(frame, func(in *Image) *Image {
			if history == nil || history.W != in.W || history.H != in.H {
				history = in
			} else {
				history = zip(in, history, func(now, before Pixel) Pixel { return now.mix(before, amount) })
			}
			return history
		})
	}
	return results
}
