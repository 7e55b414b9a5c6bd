/* Plain C baselines for the Josephus problem. Seats count from 1. */
#include <stdint.h>
#include <stdlib.h>

/* The recurrence, jumping over the people for whom the place does not wrap round. */
uint64_t survivor(uint64_t n, uint64_t k) {
    if (k == 1) return n;
    uint64_t size = 1, place = 0;
    while (size < n && size < k) place = (place + k) % ++size;
    while (size < n) {
        uint64_t more = (size - place - 1) / (k - 1) + 1;
        if (more > n - size) return place + (n - size) * k + 1;
        size += more;
        place += more * k - size;
    }
    return place + 1;
}

void survivors(int64_t count, const int64_t *n, const int64_t *k, int64_t *seats) {
    for (int64_t i = 0; i < count; i++) seats[i] = survivor(n[i], k[i]);
}

/* A gap after every 1,024 nodes keeps the power-of-two strides out of one cache set. */
#define NODE(i) tree[(i) + ((i) >> 10)]

/* Descend a Fenwick tree to each leaver, taking them off the counts on the way down. */
void order(int64_t n, int64_t k, int32_t *seats) {
    uint32_t top = 1;
    while (top < n) top *= 2;
    int32_t *tree = malloc((top + top / 1024 + 1) * sizeof *tree);
    for (uint32_t i = 1; i <= top; i++) NODE(i) = i & -i;
    uint64_t rank = 0;
    for (int64_t size = n; size > 0; size--) {
        rank += k - 1;
        if (rank >= (uint64_t)size) rank %= size;
        uint32_t seat = 0;
        int32_t left = rank;
        for (uint32_t step = top / 2; step; step /= 2) {
            int32_t held = NODE(seat + step);
            if (held <= left) seat += step, left -= held;
            else NODE(seat + step) = held - 1;
        }
        *seats++ = seat + 1;
    }
    free(tree);
}

/* The least k under which the first `kept` seats are the last to leave. */
int64_t least_k(int64_t n, int64_t kept) {
    for (uint32_t k = 1;; k++) {
        uint32_t size = n, rank = 0;
        while (size > kept && (rank = (rank + k - 1) % size) >= kept) size--;
        if (size == kept) return k;
    }
}
