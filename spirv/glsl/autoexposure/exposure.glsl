// What autoexposure keeps between frames. The time is in two parts, so that it stays exact for days.
struct Exposure {
    float stops, gain;
    vec2 seconds;
    float memory; // how much stops still counts: it fades while there is nothing to meter
};
