typedef struct { char class; union { int whole; uchar parts[6]; }; float3 at[2]; } Item;
