package passes

// IsCurve reports whether an effect's parameter is a curve, as [Declaration.Curve] declares. An editor can show a graph for it.
func IsCurve(e Effect, name string) bool {
	t := inspect(e)
	if t == nil {
		return false
	}
	p := t.find(name)
	return p != nil && p.valueType == &curveField.valueType
}
