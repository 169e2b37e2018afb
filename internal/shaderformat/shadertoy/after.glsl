void main() { vec4 vkfxcolor = vec4(0); vec2 vkfxat = vec2(vkfxfragCoord()); mainImage(vkfxcolor, vkfxat); vkfxfinish(vkfxcolor); }
