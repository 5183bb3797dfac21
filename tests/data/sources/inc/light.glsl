// Größe: not all of a source is ASCII.
float light(float x) {
    return x * 2.0;
}
