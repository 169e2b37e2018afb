#extension GL_EXT_null_initializer : enable
layout(push_constant) uniform vkfxParameters {
    vec3 iResolution;
    float iTime, iTimeDelta, iFrameRate;
    int iFrame;
    vec2 vkfxsize0, vkfxsize1, vkfxsize2, vkfxsize3;
};
layout(binding = 2) uniform sampler2D iChannel0;
layout(binding = 3) uniform sampler2D iChannel1;
layout(binding = 4) uniform sampler2D iChannel2;
layout(binding = 5) uniform sampler2D iChannel3;
vec3 iChannelResolution[4] = vec3[](vec3(vkfxsize0, 1), vec3(vkfxsize1, 1), vec3(vkfxsize2, 1), vec3(vkfxsize3, 1));
float iChannelTime[4] = float[](iTime, iTime, iTime, iTime);
const float iSampleRate = 44100.0;
const vec4 iMouse = vec4(0), iDate = vec4(0);
#define HW_PERFORMANCE 1

vec4 vkfxfragCoord() { return vec4(vec2(gl_GlobalInvocationID.xy) + 0.5, 0.5, 1); }
void vkfxfinish(vec4 color) {
    vkfx_store(ivec2(gl_GlobalInvocationID.x, vkfx_gridSize().y - 1 - int(gl_GlobalInvocationID.y)), color);
}
#define gl_FragCoord vkfxfragCoord()

// Older spellings, and words that are free in WebGL and taken in Vulkan.
#define iGlobalTime iTime
#define texture2D vkfxtexture
#define buffer vkfxbuffer
#define precise vkfxprecise
#define sampler vkfxsampler
#define shared vkfxshared
