//go:build cgo

package main

import (
	"image"
	"math"

	"github.com/go-gl/mathgl/mgl32"
)

const (
	loopSeconds = 12.0 // after which the animation repeats
	fieldOfView = 36.0 // vertical, in degrees
)

// The shapes are the lamps, the marbles, the wires, a spark and the hand's bones, in that order.
const (
	lampCount, marbleCount, wireCount, boneCount = 3, 3, 3, 21
	shapeCount                                   = lampCount + marbleCount + wireCount + 1 + boneCount
)

// A scene is the uniform block of shaders/scene.glsl. The floor is y = 0.
type scene struct {
	viewProjection, lastViewProjection mgl32.Mat4
	eye                                mgl32.Vec4
	haze                               [4]float32 // the colour of the distance
	jitter                             mgl32.Vec4 // added to clip space
	shapes, lastShapes                 [shapeCount]shape
}

// follow stores the previous frame, for motion vectors, and the jitter in pixels.
func (s *scene) follow(last *scene, jitter mgl32.Vec2, size image.Point) {
	if last.viewProjection == (mgl32.Mat4{}) {
		last = s
	}
	s.lastViewProjection, s.lastShapes = last.viewProjection, last.shapes
	s.jitter = mgl32.Vec4{-2 * jitter[0] / float32(size.X), -2 * jitter[1] / float32(size.Y)}
}

// A shape is two spheres, as centre and radius, and the cone between them.
type shape struct {
	from, to mgl32.Vec4
	color    mgl32.Vec4 // what it reflects or, of a lamp, emits; then the skin mask
}

var wireColor = mgl32.Vec4{4, 4, 4}

// A view is how a frame was drawn.
type view struct {
	size       image.Point
	projection mgl32.Mat4
}

// toVulkan turns mathgl's OpenGL clip space to Vulkan's, with y down and depth in 0..1.
var toVulkan = mgl32.Mat4{1, 0, 0, 0, 0, -1, 0, 0, 0, 0, 0.5, 0, 0, 0, 0.5, 1}

func sceneAt(seconds float64, size image.Point) (s scene, projection mgl32.Mat4) {
	turn := 2 * math.Pi * seconds / loopSeconds
	eye := around(0.2+0.6*math.Sin(turn), 7.2, 2.1+0.4*math.Sin(2*turn))
	projection = toVulkan.Mul4(mgl32.Perspective(mgl32.DegToRad(fieldOfView), float32(size.X)/float32(size.Y), 0.5, 100))
	s.viewProjection = projection.Mul4(mgl32.LookAtV(eye, mgl32.Vec3{0, 1.3, 0}, mgl32.Vec3{0, 1, 0}))
	s.eye, s.haze = eye.Vec4(1), [4]float32{0.012, 0.017, 0.035, 0}

	shapes := append(s.shapes[:0],
		ball(around(turn-0.8, 2.3, 2.3+0.3*math.Sin(3*turn)), 0.16, mgl32.Vec3{40, 30, 19}),
		ball(around(turn+2.1, 2.4, 1.7+0.4*math.Sin(2*turn)), 0.13, mgl32.Vec3{5, 20, 48}),
		ball(around(-turn-2.0, 2.9, 0.6+0.15*math.Sin(4*turn)), 0.1, mgl32.Vec3{48, 5, 16}),
		ball(mgl32.Vec3{1.6, 0.42, 0.2}, 0.42, mgl32.Vec3{0.03, 0.3, 0.28}),
		ball(mgl32.Vec3{-1.4, 0.3, 0.9}, 0.3, mgl32.Vec3{0.7, 0.7, 0.72}),
		ball(mgl32.Vec3{1.2, 0.18, 1.2}, 0.18, mgl32.Vec3{0.7, 0.35, 0.03}),
	)
	// Wires are thinner than a pixel, and the spark is about as small.
	for i := float32(0); i < wireCount; i++ {
		shapes = append(shapes, shape{mgl32.Vec4{1.9 + 0.3*i, 0, -1, 0.004}, mgl32.Vec4{3.2 + 0.5*i, 4.5, -2, 0.004}, wireColor})
	}
	shapes = append(shapes, ball(around(5*turn-1.5, 2, 2.6+0.2*math.Sin(7*turn)), 0.012, mgl32.Vec3{30, 16, 4}))
	copy(s.shapes[len(shapes):], hand(turn))
	return s, projection
}

func around(angle, radius, height float64) mgl32.Vec3 {
	return mgl32.Vec3{float32(radius * math.Sin(angle)), float32(height), float32(radius * math.Cos(angle))}
}

func ball(centre mgl32.Vec3, radius float32, color mgl32.Vec3) shape {
	return shape{centre.Vec4(radius), centre.Vec4(radius), color.Vec4(0)}
}

// hand stands on its wrist, with the palm towards +z, and ripples its fingers.
func hand(turn float64) []shape {
	skin := mgl32.Vec4{0.72, 0.43, 0.32, 1}
	bones := []shape{{mgl32.Vec4{0, -0.1, 0, 0.36}, mgl32.Vec4{0, 0.75, 0, 0.3}, skin}}
	for i, finger := range [...]struct {
		root, knuckle  mgl32.Vec4
		spread, length float32 // radians from upright, and the first bone's
	}{
		{mgl32.Vec4{-0.1, 0.85, 0.06, 0.26}, mgl32.Vec4{-0.48, 1.15, 0.14, 0.16}, 0.8, 0.26},
		{mgl32.Vec4{-0.1, 0.9, 0, 0.25}, mgl32.Vec4{-0.33, 1.7, 0, 0.15}, 0.2, 0.42},
		{mgl32.Vec4{-0.03, 0.9, 0, 0.25}, mgl32.Vec4{-0.09, 1.76, -0.02, 0.15}, 0.02, 0.47},
		{mgl32.Vec4{0.05, 0.9, 0, 0.25}, mgl32.Vec4{0.15, 1.71, 0, 0.145}, -0.16, 0.43},
		{mgl32.Vec4{0.12, 0.9, 0.03, 0.25}, mgl32.Vec4{0.37, 1.59, 0.03, 0.135}, -0.4, 0.33},
	} {
		bones = append(bones, shape{finger.root, finger.knuckle, skin})
		curl := float32(0.24 + 0.16*math.Sin(3*turn+0.7*float64(i)-2))
		joint, length, pose := finger.knuckle, finger.length, mgl32.Rotate3DZ(finger.spread)
		for range 3 {
			pose = pose.Mul3(mgl32.Rotate3DX(curl))
			next := joint.Vec3().Add(pose.Col(1).Mul(length)).Vec4(0.86 * joint.W())
			bones = append(bones, shape{joint, next, skin})
			joint, length = next, 0.74*length
		}
	}
	return bones
}
